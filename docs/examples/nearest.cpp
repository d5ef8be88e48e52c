// The 8 nearest of 20,000 points to each of 100 queries, by brute force. No distance is ever stored.
#include <algorithm>
#include <clsplice/clsplice.hpp>
#include <iostream>
#include <random>

int main() {
  using namespace clsplice;
  constexpr int k = 8;
  std::mt19937 random(1);
  const auto somewhere = [&] {  // On a grid, so that the check below rounds nothing.
    return cl_float2{{static_cast<float>(random() % 1000), static_cast<float>(random() % 1000)}};
  };
  std::vector<cl_float2> points(20'000);
  std::vector<cl_float2> queries(100);
  std::ranges::generate(points, somewhere);
  std::ranges::generate(queries, somewhere);

  // A segment for each query, with a key for each point.
  const cl::CommandQueue queue = default_queue();
  const BatchedTopK nearest(context_of(queue),
                            {.key_dtype = "float",
                             .select = Select::smallest,
                             .arguments = "const float2* point, const float2* query",
                             .key_expr = "squared(point[j] - query[segment])",
                             .k = k,
                             .preamble = "float squared(float2 v) { return v.x * v.x + v.y * v.y; }"});
  const TopKeys top = nearest({.num_segments = queries.size(), .segment_sizes = points.size()},
                              to_device(queue, points), to_device(queue, queries));
  const std::vector<int> found = top.indices.to_vector<int>();
  std::cout << "nearest to the first query: point " << found[0] << '\n';

  std::vector<std::pair<float, int>> by_distance(points.size());
  for (std::size_t segment = 0; segment < queries.size(); ++segment) {
    for (std::size_t j = 0; j < points.size(); ++j) {
      const float dx = points[j].s[0] - queries[segment].s[0];
      const float dy = points[j].s[1] - queries[segment].s[1];
      by_distance[j] = {dx * dx + dy * dy, static_cast<int>(j)};
    }
    std::partial_sort(by_distance.begin(), by_distance.begin() + k, by_distance.end());
    for (std::size_t rank = 0; rank < k; ++rank) {
      if (found[segment * k + rank] != by_distance[rank].second) return 1;
    }
  }
}
