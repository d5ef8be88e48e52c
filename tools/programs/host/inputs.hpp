// Made-up problems, which are the same in every run.
#pragma once

#include "problems.hpp"

namespace programs {

/// Graph500's graph: 16 undirected edges for each of 2^scale vertices, whose numbers are shuffled.
Search rmat_search(int scale);
/// From a corner of a square.
Search grid_search(std::size_t side);
/// The seven-point stencil on a box of 5 x 4 x 4 times that many unknowns along each axis, and a random right-hand
/// side.
LinearSystem poisson_system(std::size_t scale);
/// A customer for 100 sales, and a city for 100 customers. Half the sales pass the filter, and 5% have no customer.
Sales made_up_sales(std::size_t count);
/// Around 100 places.
Clustering made_up_clustering(std::size_t count);
/// In 100 clusters of many widths, each dense at its middle.
Cloud made_up_cloud(std::size_t count);

}  // namespace programs
