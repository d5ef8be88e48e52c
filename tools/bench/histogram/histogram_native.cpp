// Plain loops over oneTBB's threads.
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "histogram/histogram_peers.hpp"

namespace bench {
namespace {

/// Each thread has bins of its own.
template <class Sum, class BinOf, class WeightAt>
Words sum_by_bins(const HistogramProblem& problem, BinOf bin_of, WeightAt weight_at) {
  tbb::enumerable_thread_specific<std::vector<Sum>> tables(std::vector<Sum>(problem.bins));
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, problem.x.size()), [&](const auto& range) {
    Sum* table = tables.local().data();
    const std::uint32_t* x = problem.x.data();
    for (std::size_t i = range.begin(), end = range.end(), bins = problem.bins; i < end; ++i) {
      if (const std::size_t bin = bin_of(x[i]); bin < bins) table[bin] += weight_at(i);
    }
  });
  std::vector<Sum> sums(problem.bins);
  for (const std::vector<Sum>& table : tables) std::ranges::transform(sums, table, sums.begin(), std::plus());
  return reinterpreted<std::uint32_t>(sums.data(), sums.size());
}

Words native_histogram(const HistogramProblem& problem, const std::vector<float>& edges) {
  const auto id = [](std::uint32_t word) { return word; };
  const auto even = [scale = static_cast<float>(problem.bins)](std::uint32_t word) {
    const auto x = std::bit_cast<float>(word);
    return x >= 0 && x < 1 ? static_cast<std::uint32_t>(x * scale) : UINT32_MAX;
  };
  const auto searched = [&](std::uint32_t word) {
    return static_cast<std::size_t>(std::ranges::upper_bound(edges, std::bit_cast<float>(word)) - edges.begin() - 1);
  };
  const auto one = [](std::size_t) { return 1U; };
  const auto weight = [weights = problem.weights.data()](std::size_t i) { return std::bit_cast<float>(weights[i]); };
  if (!problem.weights.empty()) return sum_by_bins<float>(problem, id, weight);
  if (problem.binning == Binning::ids) return sum_by_bins<std::uint32_t>(problem, id, one);
  if (problem.binning == Binning::even) return sum_by_bins<std::uint32_t>(problem, even, one);
  return sum_by_bins<std::uint32_t>(problem, searched, one);
}

/// Counts the starts of each chunk, and then writes the runs that start in it.
std::size_t native_runs(const RunsProblem& problem, std::uint32_t* firsts, std::uint32_t* ends) {
  const std::size_t chunks = 4 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  const std::size_t size = problem.keys.size();
  const std::uint32_t* keys = problem.keys.data();
  const std::uint32_t* values = problem.values.data();
  const auto begin_of = [&](std::size_t chunk) { return size * chunk / chunks; };
  std::vector<std::size_t> before(chunks + 1);
  tbb::parallel_for(std::size_t{0}, chunks, [&](std::size_t chunk) {
    std::uint32_t starts = chunk == 0 ? 1 : 0;
    for (std::size_t i = begin_of(chunk) + starts, end = begin_of(chunk + 1); i < end; ++i)
      starts += keys[i] != keys[i - 1] ? 1U : 0U;
    before[chunk + 1] = starts;
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  tbb::parallel_for(std::size_t{0}, chunks,
                    [&, keys, values, size, reduces = !problem.values.empty()](std::size_t chunk) {
                      std::size_t i = begin_of(chunk);
                      while (i > 0 && i < size && keys[i] == keys[i - 1]) ++i;
                      for (std::size_t run = before[chunk], stop = before[chunk + 1]; run < stop; ++run) {
                        const std::uint32_t key = firsts[run] = keys[i];
                        if (reduces) {
                          auto total = std::bit_cast<float>(values[i]);
                          while (++i < size && keys[i] == key) total += std::bit_cast<float>(values[i]);
                          ends[run] = std::bit_cast<std::uint32_t>(total);
                        } else {
                          ends[run] = static_cast<std::uint32_t>(i);
                          while (i < size && keys[i] == key) ++i;
                        }
                      }
                    });
  return before.back();
}

}  // namespace

std::unique_ptr<Trial> native_peer(const HistogramProblem& problem) {
  const auto sums = std::make_shared<Words>();
  return std::make_unique<HostTrial>(
      [] {}, [&problem, sums, edges = problem.edges()] { *sums = native_histogram(problem, edges); },
      [sums] { return *sums; });
}

std::unique_ptr<Trial> native_peer(const RunsProblem& problem) {
  struct Found {
    Words firsts;
    Words ends;
    std::size_t runs = 0;
  };
  const auto found = std::make_shared<Found>(Found{Words(problem.keys.size()), Words(problem.keys.size())});
  const auto run = [&problem, found] { found->runs = native_runs(problem, found->firsts.data(), found->ends.data()); };
  const auto result = [&problem, found] {
    Words firsts = found->firsts;
    Words ends = found->ends;
    firsts.resize(found->runs);
    ends.resize(found->runs);
    if (problem.values.empty())
      ends = lengths_between(words_then(ends, {static_cast<std::uint32_t>(problem.keys.size())}));
    return words_then(firsts, ends);
  };
  return std::make_unique<HostTrial>([] {}, run, result);
}

}  // namespace bench
