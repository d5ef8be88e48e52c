#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>

#include "cuda_memory.hpp"
#include "histogram/histogram_peers.hpp"

namespace bench {

using Word = std::uint32_t;

std::unique_ptr<Trial> cub_peer(const HistogramProblem& problem) {
  const auto x = std::make_shared<DeviceMemory>(problem.x, 0);
  const auto edges = std::make_shared<DeviceMemory>(reinterpreted<Word>(problem.edges().data(), problem.bins + 1), 0);
  const auto counts = std::make_shared<DeviceMemory>(problem.bins * sizeof(Word));
  const auto run = [=, binning = problem.binning, bins = problem.bins, size = static_cast<int>(problem.x.size())](
                       void* scratch, std::size_t& bytes) {
    const int levels = static_cast<int>(bins) + 1;
    Word* out = counts->data<Word>();
    using Cub = cub::DeviceHistogram;
    if (binning == Binning::ids)
      return Cub::HistogramEven(scratch, bytes, x->data<Word>(), out, levels, 0U, bins, size);
    if (binning == Binning::even)
      return Cub::HistogramEven(scratch, bytes, x->data<float>(), out, levels, 0.F, 1.F, size);
    return Cub::HistogramRange(scratch, bytes, x->data<float>(), out, levels, edges->data<float>(), size);
  };
  return std::make_unique<CudaTrial>(run,
                                     [counts, bins = problem.bins] { return counts->download(bins * sizeof(Word)); });
}

std::unique_ptr<Trial> cub_peer(const RunsProblem& problem) {
  const int size = static_cast<int>(problem.keys.size());
  const auto keys = std::make_shared<DeviceMemory>(problem.keys, 0);
  const auto values = problem.values.empty() ? nullptr : std::make_shared<DeviceMemory>(problem.values, 0);
  const auto firsts = std::make_shared<DeviceMemory>(size * sizeof(Word));
  const auto totals = std::make_shared<DeviceMemory>(size * sizeof(Word));
  const auto count = std::make_shared<DeviceMemory>(sizeof(int));
  const auto run = [=](void* scratch, std::size_t& bytes) {
    if (!values) {
      return cub::DeviceRunLengthEncode::Encode(scratch, bytes, keys->data<Word>(), firsts->data<Word>(),
                                                totals->data<int>(), count->data<int>(), size);
    }
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys->data<Word>(), firsts->data<Word>(),
                                          values->data<float>(), totals->data<float>(), count->data<int>(),
                                          cuda::std::plus<>(), size);
  };
  return std::make_unique<CudaTrial>(run, [=] {
    const std::size_t bytes = count->download(sizeof(int)).front() * sizeof(Word);
    return words_then(firsts->download(bytes), totals->download(bytes));
  });
}

}  // namespace bench
