// The host's histograms, in exact arithmetic.
#pragma once

#include <cmath>
#include <limits>
#include <ranges>

#include "support.hpp"

namespace clsplice::test {

using Counts = std::vector<cl_uint>;

/// Sums in `Sum`, and rounds once.
template <class Weight, class Sum = Weight, class Id>
std::vector<Weight> sums_by_bin(const std::vector<Id>& ids, std::size_t bins, const std::vector<Weight>& weights) {
  std::vector<Sum> sums(bins);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (const auto bin = static_cast<std::size_t>(ids[i]); bin < bins)
      sums[bin] = static_cast<Sum>(sums[bin] + static_cast<Sum>(weights[i]));
  }
  std::vector<Weight> rounded(bins);
  std::ranges::transform(sums, rounded.begin(), [](Sum sum) { return static_cast<Weight>(sum); });
  return rounded;
}

template <class Id>
Counts counts_by_bin(const std::vector<Id>& ids, std::size_t bins) {
  return sums_by_bin(ids, bins, Counts(ids.size(), 1));
}

struct EvenBins {
  int bins;
  long double low;
  long double high;

  /// Whether `x * bins - low * (bins - edge) - high * edge` is at least 0. The sum is kept as parts that do not
  /// overlap, with every rounding error among them, so the largest has its sign.
  bool reaches(long double x, int edge) const {
    std::vector<long double> parts;
    const auto add = [&](long double term) {
      for (long double& part : parts) {
        const long double sum = term + part;
        const long double of_part = sum - term;
        part = (term - (sum - of_part)) + (part - of_part);
        term = sum;
      }
      parts.push_back(term);
    };
    for (const auto& [number, factor] : {std::pair{x, bins}, {low, edge - bins}, {high, -edge}}) {
      add(number * factor);
      add(std::fma(number, factor, -(number * factor)));
    }
    std::erase(parts, 0);
    return parts.empty() || parts.back() > 0;
  }

  /// -1 or `bins` for one that is left out.
  int bin_of(long double x) const {
    if (!(x >= low && x < high)) return -1;
    auto bin = static_cast<int>((x - low) / (high - low) * bins);
    while (!reaches(x, bin)) --bin;
    while (reaches(x, bin + 1)) ++bin;
    return bin;
  }

  template <class T>
  Counts counts_of(const std::vector<T>& values) const {
    Ints ids;
    for (const T value : values) ids.push_back(bin_of(value));
    return counts_by_bin(ids, static_cast<std::size_t>(bins));
  }

  /// The type's extremes, and its nearest values to some of the edges and to the middles between them. Each comes a
  /// different number of times than its neighbours, so that two errors do not cancel.
  template <class T>
  std::vector<T> hard_values() const {
    using Limits = std::numeric_limits<T>;
    std::vector<T> values{Limits::lowest(),     Limits::max(),      0,
                          Limits::denorm_min(), Limits::infinity(), Limits::quiet_NaN()};
    if constexpr (std::floating_point<T>)
      values.insert(values.end(), {-T{0}, -Limits::denorm_min(), -Limits::infinity()});
    const auto next = [](T value, T towards) -> T {
      if constexpr (std::floating_point<T>) return std::nextafter(value, towards);
      return static_cast<T>(value + (towards > value) - (towards < value));
    };
    for (int half = 0; half <= 2 * bins;
         half += half < 20 || half >= 2 * bins - 20 ? 1 : (2 * bins - 20 - half) / 30 + 1) {
      const long double near = (low * (2 * bins - half) + high * half) / (2 * bins);
      const auto value = static_cast<T>(std::clamp<long double>(near, Limits::lowest(), Limits::max()));
      values.insert(values.end(), 1, next(value, Limits::lowest()));
      values.insert(values.end(), 2, value);
      values.insert(values.end(), 4, next(value, Limits::max()));
    }
    return values;
  }
};

template <class T>
void check_even_bins(const DeviceFixture& fixture, const EvenBins& even) {
  CAPTURE(even.bins);
  CAPTURE(even.low);
  CAPTURE(even.high);
  const std::vector<T> values = even.hard_values<T>();
  CHECK_SAME(histogram(fixture.offset_view(values), even.bins, even.low, even.high).value, even.counts_of(values));
}

/// Ranges that are awkward for some type: inexact, narrower than its last place, or beyond its ends.
inline std::vector<EvenBins> awkward_ranges() {
  constexpr double most = std::numeric_limits<double>::max();
  return {{10, 0, 1},
          {256, 0, 256},
          {7, -0.1, 0.6},
          {6, -3, 3},
          {1, -1e-300, 1e-300},
          {3, 1e-300, 3},
          {3, -1e-300, 3},
          {49, -100, 1000},
          {100, 1, 1 + 1e-7},
          {9, -1e-44, 2e-44},
          {5, -5e-324, 2e-323},
          {8, -3.4e38, 3.4e38},
          {12, -most, most},
          {4, 1e39, 1e40},
          {1000, -0x1p31, 0x1p31},
          {16, 0, 0x1p64},
          {11, -0x1p63, 0x1p65},
          {6, INT64_MAX - 17, INT64_MAX},
          {5, INT64_MIN, INT64_MIN + 3},
          {5000, 0.3, 16777217.5},
          {3'000'001, -1, 2}};
}

template <class T, class Edge>
Counts counts_between(const std::vector<T>& values, const std::vector<Edge>& edges) {
  Ints ids;
  for (const long double value : values)
    ids.push_back(static_cast<int>(std::ranges::count_if(edges, [&](long double edge) { return edge <= value; })) - 1);
  return counts_by_bin(ids, edges.size() - 1);
}

}  // namespace clsplice::test
