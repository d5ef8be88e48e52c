#include "algorithms/segmented_sort/segmented_sort_support.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

/// A gap, one segment with half of the rest, then ever shorter ones, and another gap.
Ints halving_starts(std::size_t n) {
  std::vector<std::size_t> sizes;
  for (std::size_t size = n / 2; size > 1; size /= 2) sizes.insert(sizes.end(), {size - 1, 0});
  return starts_of_sizes(sizes, 1);
}

bool sorts_by_segments(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints keys = random_keys<int>(n, seed);
  const Ints starts = halving_starts(n);
  const Ints order = order_by_lines(keys, lines_from(starts, n));
  const SortCall call{.segments = Segments::from_starts(to_device(queue, starts))};
  const Array x = to_device(queue, keys);
  return holds(sort(x, call).sorted, permuted(keys, order)) && holds(argsort(x, call).indices, order);
}

bool sorts_columns(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints keys = random_keys<int>(n / 3 * 3, seed);
  return holds(sort(to_device(queue, keys).reshape({n / 3, 3}), {.axis = 0}).sorted,
               permuted(keys, order_by_lines(keys, lines_along(1, n / 3, 3))));
}

bool sorts_by_two_keys(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints first = random_values(n, seed, -3, 3);
  const Ints second = random_values(n, seed + 1, -40, 40);
  Ints joined(n);
  std::ranges::transform(first, second, joined.begin(), [](int a, int b) { return 100 * a - b; });
  return holds(lexsort({to_device(queue, first), to_device(queue, second)}, {.descending = {false, true}}).indices,
               stable_order(joined));
}

/// Each row is filled, so no element that is read back is left unwritten.
bool finds_top_by_segments(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const std::size_t length = n + 10;
  const Ints keys = random_keys<int>(2 * length, seed);
  const Ints starts = starts_of_sizes({2, length, 5}, 1);
  const Array x = to_device(queue, keys);
  return has_top_of_lines(top_k(x, 2, {.segments = Segments::from_starts(to_device(queue, starts))}), keys,
                          lines_from(starts, keys.size()), 2) &&
         has_top_of_lines(top_k(x.reshape({length, 2}), 2, {.axis = 0}), keys, lines_along(1, length, 2), 2, 2);
}

}  // namespace

std::vector<Exercise> sorts_exercises() {
  return {{"sort by segments", sorts_by_segments},
          {"sort along an axis", sorts_columns},
          {"lexsort", sorts_by_two_keys},
          {"top-k by segments", finds_top_by_segments}};
}

}  // namespace clsplice::test
