#include "algorithms/merge/merge_support.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

bool merges_with_values(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints a = sorted_ints(n, seed, 99);
  const Ints b = sorted_ints(n / 2, seed + 1, 99);
  const Array places = to_device(queue, counting(n + n / 2));
  const Array count = to_device(queue, Ints{static_cast<int>(n)});
  const auto [merged, values, event] = merge(to_device(queue, a).first(count), to_device(queue, b),
                                             {.a_values = places.first(n), .b_values = places.slice(n, n + n / 2)});
  return holds(merged, stably_sorted(concatenated(a, b))) && holds(values, stable_sources(concatenated(a, b)));
}

bool searches_both_ways(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints keys = sorted_ints(4 * n, seed, 999);
  const Ints needles = random_values(n, seed + 1, -600, 600);
  const Ints rising = stably_sorted(needles);
  const Array table = to_device(queue, keys);
  return holds(upper_bound(table, to_device(queue, needles)).indices, bounds_on_host(keys, needles, true)) &&
         holds(upper_bound(table, to_device(queue, rising), {.needles_sorted = true}).indices,
               bounds_on_host(keys, rising, true));
}

bool operates_on_sets(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints a = sorted_ints(n, seed, 99);
  const Ints b = sorted_ints(n, seed + 1, 99);
  return std::ranges::all_of(set_functions, [&](SetFunction function) {
    return holds(function(to_device(queue, a), to_device(queue, b), {}).kept(), set_on_host(function, a, b));
  });
}

bool joins_sorted_keys(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints a = sorted_ints(n, seed, static_cast<int>(n) + 1);
  const Ints b = sorted_ints(n, seed + 1, static_cast<int>(n) + 1);
  const auto [left, right, event] = inner_join(to_device(queue, a), to_device(queue, b), {.capacity = n});
  return holds(left, join_on_host(a, b, n).first) && holds(right, join_on_host(a, b, n).second);
}

/// In two segments, with values that follow by index.
bool sorts_by_comparison(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const MergeSort by_key(context_of(queue), {.dtype = "Tagged", .less_expr = "a.key < b.key"});
  std::vector<Tagged> records = records_of<Tagged>(random_values(n, seed, 0, 99));
  const Array given = to_device(queue, records);
  const std::size_t size = n / 2 + 1;
  const auto [sorted, values, event] = by_key({.values = given, .segments = Segments::uniform(2, size)}, given);
  const auto middle = records.begin() + static_cast<std::ptrdiff_t>(std::min(size, n));
  std::stable_sort(records.begin(), middle);
  std::stable_sort(middle, records.end());
  return holds(sorted, records) && holds(values, records);
}

bool takes_and_puts(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints order = stable_sources(random_values(n, seed, 0, 9999));
  const Array indices = to_device(queue, order);
  const Array inverse = to_device(queue, Ints(n));
  put(inverse, indices, to_device(queue, counting(n)));
  return holds(take(inverse, indices), counting(n));
}

}  // namespace

std::vector<Exercise> merge_exercises() {
  return {{"merge", merges_with_values}, {"search", searches_both_ways},      {"set operations", operates_on_sets},
          {"join", joins_sorted_keys},   {"merge sort", sorts_by_comparison}, {"take and put", takes_and_puts}};
}

}  // namespace clsplice::test
