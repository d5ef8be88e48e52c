#include "algorithms/histogram/histogram_support.hpp"
#include "algorithms/runs/runs_support.hpp"
#include "algorithms/scan/scan_support.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

bool counts_by_edges(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints values = random_values(n, seed, -9, 99);
  const Array x = to_device(queue, values);
  const EvenBins even{7, -0.5, 90};
  const std::vector<float> edges{-3, 0.5, 7, 50};
  return holds(histogram(x, even.bins, even.low, even.high).value, even.counts_of(values)) &&
         holds(histogram(x, to_device(queue, edges)).value, counts_between(values, edges));
}

bool sums_weights(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints whole = random_values(n, seed, -9, 9);
  const std::vector<float> weights(whole.begin(), whole.end());
  return std::ranges::all_of(std::array{20, 1100}, [&](int bins) {
    const Ints ids = random_values(n, seed + 1, -1, bins);
    return holds(bincount(to_device(queue, ids), bins, {.weights = to_device(queue, weights)}).value,
                 sums_by_bin(ids, static_cast<std::size_t>(bins), weights));
  });
}

/// With more bins than a window holds.
bool sums_by_a_search(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  constexpr int bins = 7000;
  const Ints ids = random_values(n, seed, 0, bins - 1);
  std::vector<cl_long> expected(bins);
  for (const int id : ids) expected[static_cast<std::size_t>(id)] -= cl_long{id} << 20;
  const HistogramKernel add(context_of(queue), {.arguments = "const int* id, const int* table",
                                                .dtype = "long",
                                                .bin_expr = "cls_lower_bound(table, 7000, id[i])",
                                                .weight_expr = "-((long)id[i] << 20)"});
  return holds(add({.bins = bins}, to_device(queue, ids), to_device(queue, counting(bins))).value, expected);
}

bool finds_runs(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints keys = keys_in_runs(n, 3, seed);
  const Runs runs = find_runs(to_device(queue, keys));
  return holds(runs.groups.starts(), run_starts(keys)) && holds(runs.keys, firsts_of_runs(run_starts(keys), keys));
}

bool reduces_by_key(const cl::CommandQueue& queue, std::size_t n, unsigned seed) {
  const Ints keys = keys_in_runs(n, 20, seed);
  const std::vector<Affine> maps = random_maps(n);
  return holds(reduce_by_key(to_device(queue, keys), to_device(queue, maps), compose_expr, "{1, 0}").values,
               folded_runs(run_starts(keys), maps, compose));
}

}  // namespace

std::vector<Exercise> histogram_exercises() {
  return {{"histogram", counts_by_edges},
          {"bincount with weights", sums_weights},
          {"histogram by a search", sums_by_a_search},
          {"find_runs", finds_runs},
          {"reduce_by_key", reduces_by_key}};
}

}  // namespace clsplice::test
