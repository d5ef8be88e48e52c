// Sums, scans, argmin and a sparse product, by segments and along axes.
#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "host_rows.hpp"
#include "opencl_trials.hpp"
#include "segments/segments_peers.hpp"

namespace bench {
namespace {

using namespace clsplice;
using SegmentedWork = Segmented::Work;

constexpr std::size_t by_power_law = 0;

std::uint32_t mixed_bits(std::size_t index) {
  const std::uint64_t mixed = index * 0x9e3779b97f4a7c15;
  return static_cast<std::uint32_t>((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9 >> 32);
}

/// The floats that all rows share. They are whole, from -7 to 7, so that sums are exact in any order.
class SegmentedData {
 public:
  explicit SegmentedData(const Setting& setting) : setting_(setting) {}

  std::span<const float> on_host() {
    for (values_.reserve(setting_.size); values_.size() < setting_.size;)
      values_.push_back(static_cast<float>(static_cast<int>(mixed_bits(values_.size()) % 15) - 7));
    return values_;
  }
  const Array& on_device() { return array_ ? array_ : array_ = to_device(setting_.queue, on_host()); }
  const Setting& setting() const { return setting_; }

 private:
  Setting setting_;
  std::vector<float> values_;
  Array array_;
};

/// By the power law, a size exceeds `s` with the chance (2 / s)^1.1, up to 2^20.
std::vector<int> starts_for(std::size_t total, std::size_t size) {
  std::mt19937_64 random(19);
  std::uniform_real_distribution<double> chance;
  std::vector<int> starts{0};
  for (std::size_t end = 0; end < total; starts.push_back(static_cast<int>(end))) {
    const double drawn = size == by_power_law ? std::min(2 * std::pow(1 - chance(random), -1 / 1.1), 0x1p20) : 0;
    end = std::min(end + size + static_cast<std::size_t>(drawn), total);
  }
  return starts;
}

Words solve_segmented(const Segmented& problem) {
  std::vector<float> out(problem.result_size());
  for (std::size_t segment = 0; segment < problem.count(); ++segment) {
    const auto begin = static_cast<std::size_t>(problem.starts[segment]);
    const std::span x = problem.x.subspan(begin, static_cast<std::size_t>(problem.starts[segment + 1]) - begin);
    if (problem.work == SegmentedWork::scan) std::inclusive_scan(x.begin(), x.end(), &out[begin]);
    if (problem.work == SegmentedWork::sum) out[segment] = std::reduce(x.begin(), x.end());
    if (problem.work == SegmentedWork::argmin)
      out[segment] = std::bit_cast<float>(static_cast<int>(std::ranges::min_element(x) - x.begin()));
    if (problem.work == SegmentedWork::columns) std::ranges::transform(x, out, out.begin(), std::plus());
    for (std::size_t j = 0; problem.work == SegmentedWork::product && j < x.size(); ++j)
      out[segment] += x[j] * problem.dense[static_cast<std::size_t>(problem.columns[begin + j])];
  }
  return reinterpreted<std::uint32_t>(out.data(), out.size());
}

/// A plain sum or scan that moves as many bytes as the problem must. It is checked by its last result.
class LimitTrial : public Trial {
 public:
  LimitTrial(const Segmented& problem, const Array& x, std::size_t more_words)
      : scans_(problem.work == SegmentedWork::scan) {
    padded_ = more_words == 0 ? x : zeros<float>(x.queue(), x.size() + more_words);
    if (more_words != 0) padded_.first(x.size()).assign(x);
    out_ = empty<float>(x.queue(), scans_ ? padded_.size() : 1);
    total_ = std::reduce(problem.x.begin(), problem.x.end());
  }

  double time() override {
    return milliseconds_of([&] {
      if (scans_) {
        cumsum(padded_, {.out = out_});
      } else {
        sum(padded_, {.out = out_});
      }
      out_.queue().finish();
    });
  }
  Words result() override { return download({out_.slice(out_.size() - 1, out_.size())}); }
  bool is_right(const Words& /*expected*/) override { return result() == Words{std::bit_cast<std::uint32_t>(total_)}; }

 private:
  bool scans_;
  Array padded_, out_;
  float total_ = 0;
};

/// Our call, which returns its result. A `width` takes the place of the starts.
std::function<Array()> segmented_call(const Segmented& problem, const Array& x, std::size_t width) {
  const cl::CommandQueue& queue = x.queue();
  const Array out = empty<float>(queue, problem.result_size());
  if (width != 0) {
    const Array grid = x.first(problem.x.size()).reshape({problem.count(), width});
    if (problem.work == SegmentedWork::argmin && problem.count() == 1) return [=] { return argmin(x).index; };
    if (problem.work == SegmentedWork::argmin) return [=] { return argmin(grid, {.axis = 1}).index; };
    return [=, axis = problem.work == SegmentedWork::columns ? 0 : 1] {
      return sum(grid, {.out = out, .axis = axis}).value;
    };
  }
  const Segments rows = Segments::from_starts(to_device(queue, problem.starts));
  if (problem.work == SegmentedWork::sum) return [=] { return sum(x, {.out = out, .segments = rows}).value; };
  if (problem.work == SegmentedWork::scan) return [=] { return cumsum(x, {.out = out, .segments = rows}).value; };
  const ReductionKernel product(context_of(queue),
                                {.arguments = "const float* entry, const int* column, const float* x",
                                 .dtype = "float",
                                 .map_expr = "entry[i] * x[column[i]]",
                                 .reduce_expr = "a + b",
                                 .neutral = "0"});
  return [=, columns = to_device(queue, problem.columns), dense = to_device(queue, problem.dense)] {
    return product({.out = out, .segments = rows}, x, columns, dense).value;
  };
}

std::vector<Timing> measure_segmented(const std::shared_ptr<SegmentedData>& data, SegmentedWork work, std::size_t size,
                                      bool has_starts, int rounds) {
  const Setting& setting = data->setting();
  const std::span x = data->on_host().first(has_starts ? setting.size : setting.size / size * size);
  Segmented problem{work, x, starts_for(x.size(), size)};
  std::vector<float> dense;
  if (work == SegmentedWork::product) {
    dense.resize(problem.count());
    for (std::size_t column = 0; column < dense.size(); ++column) dense[column] = static_cast<float>(1 + column % 2);
    problem.dense = dense;
    problem.columns.resize(x.size());
    for (std::size_t i = 0; i < x.size(); ++i)
      problem.columns[i] = static_cast<int>(mixed_bits(~i) * dense.size() >> 32);
  }
  Array result;
  const Step ours = [&, call = segmented_call(problem, data->on_device(), has_starts ? 0 : size)] { result = call(); };
  std::vector<Contender> contenders;
  const auto add = [&](const char* name, std::unique_ptr<Trial> trial) {
    if (trial) contenders.push_back({name, std::move(trial)});
  };
  add("clsplice", std::make_unique<StepTrial>(
                      setting.queue, [&] { result = {}; }, ours, [&] { return download({result}); }));
#ifdef CLSPLICE_BENCH_CUB
  if (setting.has_cub && has_starts) add(cub_name, segmented_cub_trial(problem));
#endif
#ifdef CLSPLICE_BENCH_TBB
  if (setting.has_native) add(native_name, segmented_native_trial(problem));
#endif
  const std::size_t more_words = work == SegmentedWork::sum && has_starts ? 2 * problem.count() : 0;
  if (work != SegmentedWork::product)
    add(plain_name, std::make_unique<LimitTrial>(problem, data->on_device().first(x.size()), more_words));
  return measure(contenders, solve_segmented(problem), rounds);
}

}  // namespace

std::vector<HostRow> segments_rows(const Setting& setting) {
  const auto data = std::make_shared<SegmentedData>(setting);
  const auto row = [&](const std::string& name, SegmentedWork work, std::size_t size, bool has_starts = true) {
    return HostRow{name, setting.size, std::bind_front(measure_segmented, data, work, size, has_starts)};
  };
  const std::size_t side = std::size_t{1} << std::countr_zero(setting.size) / 2;
  using enum Segmented::Work;
  return {row("segments: sums of 8", sum, 8),
          row("segments: sums of 128", sum, 128),
          row("segments: sums of 4096", sum, 4096),
          row("segments: sums of 2^20", sum, 1 << 20),
          row("segments: sums, power law", sum, by_power_law),
          row("segments: scans of 100", scan, 100),
          row("segments: scans of 2^20", scan, 1 << 20),
          row("segments: scans, power law", scan, by_power_law),
          row("segments: sparse product", product, by_power_law),
          row("axis: sums, first of a square", columns, side, false),
          row("axis: sums, last of a square", sum, side, false),
          row("axis: sums, first of n x 3", columns, 3, false),
          row("axis: sums, last of n x 64", sum, 64, false),
          row("axis: argmin, last of a square", argmin, side, false),
          row("axis: argmin of all", argmin, setting.size, false)};
}

}  // namespace bench
