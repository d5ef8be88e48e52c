// The rows of the histograms and of the runs.
#include <bit>

#include "histogram/histogram_peers.hpp"
#include "host_rows.hpp"
#include "opencl_trials.hpp"

namespace bench {
namespace {

using namespace clsplice;

enum class Spread { uniform, skewed, equal };

std::uint64_t bits_at_index(std::uint64_t index) {
  const std::uint64_t mixed = (index + 1) * 0x9e3779b97f4a7c15U;
  const std::uint64_t again = (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9U;
  return again ^ again >> 29;
}

/// A place in [0, 2^24). Skewed ones have each order of magnitude as often, as under Zipf's law.
std::uint32_t place_of(std::size_t index, Spread spread) {
  const std::uint64_t bits = spread == Spread::equal ? bits_at_index(0) : bits_at_index(index);
  return static_cast<std::uint32_t>(bits >> 40 >> (spread == Spread::skewed ? bits % 16 : 0));
}

/// Small whole floats of either sign, so that every order of additions gives the same sum.
Words small_whole_floats(std::size_t size) {
  Words words(size);
  for (std::size_t i = 0; i < size; ++i)
    words[i] = std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(bits_at_index(size + i) % 7) - 3));
  return words;
}

Array as_floats(const cl::CommandQueue& queue, const Words& words) {
  return to_device(queue, std::span(reinterpret_cast<const float*>(words.data()), words.size()));
}

template <class Problem>
std::vector<Timing> beside_peers([[maybe_unused]] const Setting& setting, [[maybe_unused]] const Problem& problem,
                                 std::unique_ptr<Trial> ours, const Words& expected, int rounds) {
  std::vector<Contender> contenders;
  contenders.push_back({"clsplice", std::move(ours)});
#ifdef CLSPLICE_BENCH_CUB
  if (setting.has_cub) contenders.push_back({cub_name, cub_peer(problem)});
#endif
#ifdef CLSPLICE_BENCH_TBB
  if (setting.has_native) contenders.push_back({native_name, native_peer(problem)});
#endif
  return measure(contenders, expected, rounds);
}

/// The bins are a power of two, so that the peers' rounding is exact too.
std::vector<Timing> time_histogram(Setting setting, Binning binning, std::uint32_t bins, Spread spread,
                                   bool has_weights, int rounds) {
  constexpr std::uint32_t most_for_cub = 65536;  // Each of its groups has a copy of them all.
  HistogramProblem problem{binning, bins, Words(setting.size),
                           has_weights ? small_whole_floats(setting.size) : Words()};
  std::vector<int> sums(bins);
  for (std::size_t i = 0; i < setting.size; ++i) {
    const std::uint32_t place = place_of(i, spread);
    const auto bin = static_cast<std::uint32_t>(std::uint64_t{place} * bins >> 24);
    problem.x[i] = binning == Binning::ids ? bin : std::bit_cast<std::uint32_t>(static_cast<float>(place) * 0x1p-24F);
    sums[bin] += has_weights ? static_cast<int>(std::bit_cast<float>(problem.weights[i])) : 1;
  }
  Words expected(sums.begin(), sums.end());
  if (has_weights) expected = reinterpreted<std::uint32_t>(std::vector<float>(sums.begin(), sums.end()).data(), bins);

  const cl::CommandQueue& queue = setting.queue;
  const Array x = binning == Binning::ids ? to_device(queue, problem.x) : as_floats(queue, problem.x);
  const Array weights = has_weights ? as_floats(queue, problem.weights) : Array();
  const Array edges = to_device(queue, problem.edges());
  Array result;
  const Step run = [&] {
    if (binning == Binning::ids) result = bincount(x, bins, {.weights = weights}).value;
    if (binning == Binning::even) result = histogram(x, bins, 0, 1).value;
    if (binning == Binning::edges) result = histogram(x, edges).value;
  };
  setting.has_cub &= !has_weights && bins <= most_for_cub;
  return beside_peers(setting, problem,
                      std::make_unique<StepTrial>(
                          queue, [&] { result = {}; }, run, [&] { return download({result}); }),
                      expected, rounds);
}

/// A run ends after each key with the same chance.
std::vector<Timing> time_runs(const Setting& setting, std::uint32_t mean, bool reduces, int rounds) {
  RunsProblem problem{Words(setting.size), reduces ? small_whole_floats(setting.size) : Words()};
  Words firsts;
  std::vector<float> sums;
  for (std::size_t i = 0; i < setting.size; ++i) {
    if (i == 0 || (bits_at_index(i) >> 32) * mean >> 32 == 0) {
      firsts.push_back(static_cast<std::uint32_t>(i));
      if (reduces) sums.push_back(0);
    }
    problem.keys[i] = firsts.back();
    if (reduces) sums.back() += std::bit_cast<float>(problem.values[i]);
  }
  const Words expected =
      words_then(firsts, reduces ? reinterpreted<std::uint32_t>(sums.data(), sums.size())
                                 : lengths_between(words_then(firsts, {static_cast<std::uint32_t>(setting.size)})));

  const Array keys = to_device(setting.queue, problem.keys);
  const Array values = reduces ? as_floats(setting.queue, problem.values) : Array();
  ReducedByKey reduced;
  Runs runs;
  const Step reset = [&] {
    reduced = {};
    runs = {};
  };
  const Step run = [&] {
    if (reduces) reduced = reduce_by_key(keys, values, "a + b", "0");
    if (!reduces) runs = find_runs(keys);
  };
  const auto result = [&] {
    if (reduces) return download({reduced.keys.resolve(), reduced.values.resolve()});
    return words_then(download({runs.keys.resolve()}), lengths_between(download({runs.groups.starts().resolve()})));
  };
  return beside_peers(setting, problem, std::make_unique<StepTrial>(setting.queue, reset, run, result), expected,
                      rounds);
}

}  // namespace

std::vector<HostRow> histogram_rows(const Setting& setting) {
  std::vector<HostRow> rows;
  const auto add = [&](const std::string& name, Binning binning, std::uint32_t bins, Spread spread,
                       bool has_weights = false) {
    constexpr std::array spreads{"uniform", "skewed", "all equal"};
    rows.push_back(
        {"histogram: " + name + ", " + std::to_string(bins) + " bins, " + spreads.at(static_cast<std::size_t>(spread)),
         setting.size, std::bind_front(time_histogram, setting, binning, bins, spread, has_weights)});
  };
  for (const std::uint32_t bins : {256U, 65536U}) {
    for (const Spread spread : {Spread::uniform, Spread::skewed, Spread::equal}) {
      add("ids", Binning::ids, bins, spread);
      add("floats", Binning::even, bins, spread);
    }
  }
  add("ids", Binning::ids, 4096, Spread::uniform);
  add("ids", Binning::ids, 1 << 20, Spread::uniform);
  add("ids", Binning::ids, 1 << 20, Spread::skewed);
  add("edges", Binning::edges, 256, Spread::uniform);
  add("weights", Binning::ids, 256, Spread::uniform, /*has_weights=*/true);
  for (const bool reduces : {true, false}) {
    for (const std::uint32_t mean : {3U, 100U}) {
      rows.push_back({std::string(reduces ? "runs: reduce_by_key" : "runs: find_runs") + ", of " + std::to_string(mean),
                      setting.size, std::bind_front(time_runs, setting, mean, reduces)});
    }
  }
  return rows;
}

}  // namespace bench
