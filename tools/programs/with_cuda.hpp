// The programs of cuda/, on the host's problems and CUDA's first device.
#pragma once

#include "problems.hpp"

namespace programs {

Solver<Search> cuda_solver(const Search& problem, bool uses_graph = false);
Solver<LinearSystem> cuda_solver(const LinearSystem& problem, bool uses_graph = false);
Solver<Sales> cuda_solver(const Sales& problem);
Solver<Clustering> cuda_solver(const Clustering& problem);
Solver<Cloud> cuda_solver(const Cloud& problem);

}  // namespace programs
