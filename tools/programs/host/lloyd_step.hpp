// A check of k-means that is fair on any points. One that is almost between two centres may go to either, and after
// that two right runs can drift far apart; so it judges one step, from the centres that the run itself had.
#pragma once

#include <vector>

namespace programs {

/// Whether each centre has moved to the mean of the points that were nearest to it, as far as floats can tell.
bool is_lloyd_step(const std::vector<float>& points, const std::vector<float>& before, const std::vector<float>& after);

/// From a point to its nearest centre.
double mean_squared_distance(const std::vector<float>& points, const std::vector<float>& centres);

}  // namespace programs
