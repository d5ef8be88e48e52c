#include "host/lloyd_step.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "problems.hpp"

namespace programs {
namespace {

constexpr std::size_t dimensions = Clustering::dimensions;

std::vector<double> squared_distances(const float* point, const std::vector<float>& centres) {
  std::vector<double> distances(centres.size() / dimensions);
  for (std::size_t c = 0; c < distances.size(); ++c) {
    for (std::size_t d = 0; d < dimensions; ++d) {
      const double difference = double{point[d]} - centres[c * dimensions + d];
      distances[c] += difference * difference;
    }
  }
  return distances;
}

/// The offsets of a cluster's points from their mean add up to 0. With doubtful points the sum has a range.
class Balance {
 public:
  void add(const float* point, const float* mean, bool is_sure) {
    ++points_;
    for (std::size_t d = 0; d < dimensions; ++d) {
      const double offset = double{point[d]} - mean[d];
      least_[d] += is_sure ? offset : std::min(offset, 0.0);
      most_[d] += is_sure ? offset : std::max(offset, 0.0);
      magnitude_[d] += std::abs(point[d]);
    }
  }

  bool is_empty() const { return points_ == 0; }

  bool can_be_zero() const {
    const double rounding = std::min((points_ + 8) * FLT_EPSILON, 1e-3);
    for (std::size_t d = 0; d < dimensions; ++d) {
      const double slack = rounding * magnitude_[d] + points_ * FLT_MIN;
      if (least_[d] > slack || most_[d] < -slack) return false;
    }
    return true;
  }

 private:
  std::array<double, dimensions> least_{}, most_{}, magnitude_{};
  double points_ = 0;
};

}  // namespace

bool is_lloyd_step(const std::vector<float>& points, const std::vector<float>& before,
                   const std::vector<float>& after) {
  if (after.size() != before.size() || !std::ranges::all_of(after, [](float value) { return std::isfinite(value); }))
    return false;
  std::vector<Balance> balances(before.size() / dimensions);
  for (std::size_t at = 0; at < points.size(); at += dimensions) {
    const std::vector<double> distances = squared_distances(&points[at], before);
    const double reach = std::ranges::min(distances) * (1 + 1e-5) + dimensions * FLT_MIN;
    const auto is_near = [&](double distance) { return distance <= reach; };
    const bool is_sure = std::ranges::count_if(distances, is_near) == 1;
    for (std::size_t c = 0; c < distances.size(); ++c) {
      if (is_near(distances[c])) balances[c].add(&points[at], &after[c * dimensions], is_sure);
    }
  }
  for (std::size_t c = 0; c < balances.size(); ++c) {
    const float *from = &before[c * dimensions], *to = &after[c * dimensions];
    if (balances[c].is_empty() ? !std::equal(from, from + dimensions, to) : !balances[c].can_be_zero()) return false;
  }
  return true;
}

double mean_squared_distance(const std::vector<float>& points, const std::vector<float>& centres) {
  double total = 0;
  for (std::size_t at = 0; at < points.size(); at += dimensions)
    total += std::ranges::min(squared_distances(&points[at], centres));
  return total * dimensions / static_cast<double>(points.size());
}

}  // namespace programs
