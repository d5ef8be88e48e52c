// Exact sums and dot products, beside the plain call on ordinary numbers.
#include <bit>
#include <random>

#include "exact_total.hpp"
#include "host_rows.hpp"
#include "opencl_trials.hpp"

namespace bench {
namespace {

using namespace clsplice;

struct ExactWork {
  bool spans_range = false;
  bool is_dot = false;
  std::size_t width = 0;  ///< Of the rows, if there is an axis.
  int axis = 1;
};

/// Products of two uniform numbers, whose exponents spread a little more than those of normal ones.
template <class Float>
std::vector<Float> ordinary_floats(std::size_t count, unsigned seed) {
  std::mt19937_64 random(seed);
  std::vector<Float> values(count);
  for (Float& value : values) {
    const std::uint64_t bits = random();
    value = static_cast<Float>(static_cast<std::int32_t>(bits) * static_cast<double>(bits >> 32U) * 1e-17);
  }
  return values;
}

/// Random bits, but finite. Each large one has its negative in the other half, so that the total tells something.
template <class Float>
std::vector<Float> whole_range_floats(std::size_t count) {
  using Bits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
  std::mt19937_64 random(3);
  std::vector<Float> values(count);
  for (std::size_t i = 0; i < count / 2; ++i) {
    do values[i] = std::bit_cast<Float>(static_cast<Bits>(random()));
    while (!std::isfinite(values[i]));
    values[count - 1 - i] = std::abs(values[i]) > 1 ? -values[i] : values[i];
  }
  return values;
}

/// Its results are right if they are within a thousandth of the largest one.
template <class Float>
class RoundedTrial : public StepTrial {
 public:
  RoundedTrial(const Array& out, Step run, std::vector<Float> exact)
      : StepTrial(
            out.queue(), [] {}, std::move(run), [out] { return download({out}); }),
        exact_(std::move(exact)) {}

  bool is_right(const Words& /*expected*/) override {
    const Words words = result();
    const Float slack = std::max(std::ranges::max(exact_), -std::ranges::min(exact_)) / 1000;
    return std::ranges::equal(reinterpreted<Float>(words.data(), words.size()), exact_,
                              [&](Float rounded, Float exact) { return std::abs(rounded - exact) <= slack; });
  }

 private:
  std::vector<Float> exact_;
};

template <class Float>
std::vector<Float> solve_exactly(const ExactWork& work, const std::vector<Float>& x, const std::vector<Float>& y) {
  const std::size_t width = work.width != 0 ? work.width : x.size();
  const std::size_t rows = x.size() / width;
  const bool goes_down = work.axis == 0;
  std::vector<Float> results;
  std::vector<test::ExactTotal> totals(goes_down ? width : 1);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0, i = row * width; column < width; ++column, ++i)
      totals[goes_down ? column : 0].add(x[i], work.is_dot ? y[i] : 1);
    if (goes_down && row + 1 < rows) continue;
    for (test::ExactTotal& total : totals) results.push_back(std::exchange(total, {}).rounded<Float>());
  }
  return results;
}

template <class Float>
std::vector<Timing> measure_exact(const Setting& setting, const ExactWork& work, int rounds) {
  const std::size_t width = std::max<std::size_t>(work.width, 1);
  const std::size_t count = setting.size * sizeof(float) / sizeof(Float) / (work.is_dot ? 2 : 1) / width * width;
  const std::vector<Float> y = ordinary_floats<Float>(work.is_dot ? count : 0, 2);
  const Array other = to_device(setting.queue, y);
  const auto step = [&](const std::vector<Float>& values, const Array& out, bool is_exact) -> Step {
    ShortcutCall call{.out = out, .exact = is_exact};
    Array x = to_device(setting.queue, values);
    if (work.width != 0) {
      call.axis = work.axis;
      x = x.reshape({count / width, width});
    }
    return [=] { work.is_dot ? dot(x, other, call) : sum(x, call); };
  };
  std::vector<Float> x = ordinary_floats<Float>(count, 1);
  std::vector<Float> expected = solve_exactly(work, x, y);
  const Array out = empty<Float>(setting.queue, expected.size());
  auto plain = std::make_unique<RoundedTrial<Float>>(out, step(x, out, /*is_exact=*/false), expected);
  if (work.spans_range) {
    x = whole_range_floats<Float>(count);
    expected = solve_exactly(work, x, y);
  }
  std::vector<Contender> contenders;
  contenders.push_back(
      {"clsplice", std::make_unique<StepTrial>(
                       setting.queue, [] {}, step(x, out, /*is_exact=*/true), [&] { return download({out}); })});
  contenders.push_back({plain_name, std::move(plain)});
  return measure(contenders, reinterpreted<std::uint32_t>(expected.data(), expected.size()), rounds);
}

}  // namespace

std::vector<HostRow> exact_rows(const Setting& setting) {
  const std::size_t side = std::size_t{1} << std::countr_zero(setting.size) / 2;
  const auto floats = [&](const std::string& name, ExactWork work) {
    return HostRow{"exact: " + name, setting.size, std::bind_front(measure_exact<float>, setting, work)};
  };
  const auto doubles = [&](const std::string& name, ExactWork work) {
    return HostRow{"exact: " + name, setting.size / 2, std::bind_front(measure_exact<double>, setting, work)};
  };
  return {floats("floats, ordinary", {}),
          doubles("doubles, ordinary", {}),
          floats("floats, whole range", {.spans_range = true}),
          doubles("doubles, whole range", {.spans_range = true}),
          floats("dot of floats", {.is_dot = true}),
          doubles("dot of doubles", {.is_dot = true}),
          floats("rows of 64", {.width = 64}),
          floats("rows of a square", {.width = side}),
          floats("columns of a square", {.width = side, .axis = 0}),
          floats("columns of n x 3", {.width = 3, .axis = 0})};
}

}  // namespace bench
