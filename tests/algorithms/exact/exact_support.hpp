// What the tests of exact sums share: hard inputs, and their sums on the host.
#pragma once

#include <bit>

#include "algorithms/exact/format.hpp"
#include "algorithms/exact/policy.hpp"
#include "algorithms/segments/segments_support.hpp"
#include "exact_total.hpp"

namespace clsplice::test {

/// With random signs and significands, and exponents from `least` to `most`.
template <class Float>
std::vector<Float> floats_between(std::size_t count, unsigned seed, int least, int most) {
  std::vector<Float> values = random_values<Float>(count, seed, 1, 2);
  const Ints draws = random_values(count, seed + 1, 0, 2 * (most - least) + 1);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = std::ldexp(draws[i] % 2 == 0 ? values[i] : -values[i], least + draws[i] / 2);
  return values;
}

/// Ordinary ones with some zeros, and stretches that span the type's range. The large ones there cancel soon after, so
/// every bit of the others counts.
template <class Float>
std::vector<Float> hard_floats(std::size_t count, unsigned seed) {
  using Limits = std::numeric_limits<Float>;
  std::vector<Float> values = floats_between<Float>(count, seed, -12, 12);
  const auto wide = floats_between<Float>(count, seed, Limits::min_exponent - Limits::digits, Limits::max_exponent - 1);
  for (std::size_t i = 2; i + 3 < count; i += 2) {
    if (i % 14 == 0) values[i] = 0;
    if (i / 700 % 3 != 0) continue;
    values[i] = wide[i];
    if (std::abs(wide[i]) > 1) values[i + 3] = -wide[i];
  }
  return values;
}

/// `y` may be empty.
template <class Result, class X, class Y = X>
std::vector<Result> exact_total(const std::vector<X>& x, const std::vector<Y>& y = {}) {
  ExactTotal total;
  for (std::size_t i = 0; i < x.size(); ++i) total.add(x[i], y.empty() ? 1 : y[i]);
  return {total.rounded<Result>()};
}

template <class Float>
std::vector<Float> exact_totals(const Layout& layout, const std::vector<Float>& x, const std::vector<Float>& y = {}) {
  std::vector<Float> results(layout.begins.size());
  ExactTotal total;
  layout.for_each_place(x.size(), [&](std::size_t segment, std::size_t j, std::size_t i) {
    if (j == 0) total = {};
    total.add(x[i], y.empty() ? 1 : y[i]);
    if (i + 1 == x.size() || static_cast<cl_long>(i + 1) == layout.ends[segment])
      results[segment] = total.rounded<Float>();
  });
  return results;
}

template <class Float>
std::vector<Float> exact_totals(const std::vector<std::size_t>& shape, std::size_t axis, const std::vector<Float>& x) {
  std::vector<ExactTotal> totals(SegmentsFixture::for_each_place(shape, axis, [](auto...) {}));
  SegmentsFixture::for_each_place(shape, axis,
                                  [&](std::size_t line, std::size_t, std::size_t i) { totals[line].add(x[i]); });
  std::vector<Float> results(totals.size());
  std::ranges::transform(totals, results.begin(), &ExactTotal::rounded<Float>);
  return results;
}

}  // namespace clsplice::test
