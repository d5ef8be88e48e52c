// A oneTBB loop over the segments, compiled for this machine.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "segments/segments_peers.hpp"

namespace bench {
namespace {

void solve_segment(const Segmented& problem, std::size_t segment, float* out) {
  const float* x = problem.x.data();
  const int begin = problem.starts[segment];
  const int end = problem.starts[segment + 1];
  float total = 0;
  if (problem.work == Segmented::Work::scan) {
    std::inclusive_scan(x + begin, x + end, out + begin);
    return;
  }
  if (problem.work == Segmented::Work::argmin) {
    total = std::bit_cast<float>(static_cast<int>(std::min_element(x + begin, x + end) - (x + begin)));
  } else if (problem.work == Segmented::Work::sum) {
#pragma omp simd reduction(+ : total)
    for (int i = begin; i < end; ++i) total += x[i];
  } else {
    const int* columns = problem.columns.data();
    const float* dense = problem.dense.data();
    for (int i = begin; i < end; ++i) total += x[i] * dense[columns[i]];
  }
  out[segment] = total;
}

void sum_columns(const Segmented& problem, std::size_t begin, std::size_t end, float* out) {
  std::fill(out + begin, out + end, 0.0F);
  for (std::size_t row = 0; row < problem.count(); ++row)
    std::transform(out + begin, out + end, problem.x.data() + problem.starts[row] + begin, out + begin, std::plus());
}

}  // namespace

std::unique_ptr<Trial> segmented_native_trial(const Segmented& problem) {
  const auto out = std::make_shared<std::vector<float>>(problem.result_size());
  const Step run = [&problem, out] {
    using Range = tbb::blocked_range<std::size_t>;
    if (problem.work == Segmented::Work::columns) {
      return tbb::parallel_for(Range(0, out->size(), 1024),
                               [&](Range some) { sum_columns(problem, some.begin(), some.end(), out->data()); });
    }
    tbb::parallel_for(Range(0, problem.count()), [&](Range some) {
      for (std::size_t segment = some.begin(); segment < some.end(); ++segment)
        solve_segment(problem, segment, out->data());
    });
  };
  return std::make_unique<HostTrial>([] {}, run,
                                     [out] { return reinterpreted<std::uint32_t>(out->data(), out->size()); });
}

}  // namespace bench
