#include "algorithms/exact/exact_support.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

bool sums_exactly(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const auto x = hard_floats<float>(n, seed);
  const auto y = floats_between<float>(n, seed, -99, 0);
  return holds(sum(to_device(queue, x), {.exact = true}).value, exact_total<float>(x)) &&
         holds(dot(to_device(queue, x), to_device(queue, y), {.exact = true}).value, exact_total<float>(x, y));
}

bool sums_parts_exactly(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const auto values = hard_floats<float>(n / 2 * 2, seed);
  const Array x = to_device(queue, values);
  const auto all = static_cast<cl_long>(n);
  const Layout layout{"", {}, {0, 3, 3, all / 4}, {3, 3, all / 4, all}};
  const Segments segments = Segments::from_bounds(to_device(queue, layout.begins), to_device(queue, layout.ends));
  const std::vector<std::size_t> shape{n / 2, 2};
  return holds(sum(x, {.segments = segments, .exact = true}).value, exact_totals(layout, values)) &&
         holds(sum(x.reshape(shape), {.axis = 0, .exact = true}).value, exact_totals(shape, 0, values));
}

}  // namespace

std::vector<Exercise> exact_exercises() {
  return {{"exact sums", sums_exactly}, {"exact sums by segments", sums_parts_exactly}};
}

}  // namespace clsplice::test
