// What the tests of counted views and graphs share.
#pragma once

#include "algorithms/scan/scan_support.hpp"
#include "algorithms/select/policy.hpp"
#include "algorithms/sort/policy.hpp"
#include "algorithms/sort/sort_support.hpp"
#include "primitives/map.hpp"

namespace clsplice::test {

struct CountedFixture : DeviceFixture {
  std::size_t tile = scan_policy(target, "int", false).tile_size();
  /// On a CPU, more tiles than a counted launch has groups, and more keys than a portion or a single bucket holds.
  std::size_t capacity = (target.strategy == Strategy::cpu ? 5 : 19) * tile + 7;

  /// Below 0 and above the capacity, and both sides of each boundary.
  Ints counts_around(std::initializer_list<std::size_t> boundaries) const {
    const int most = static_cast<int>(capacity);
    Ints counts{most + 9, -5, most};
    for (const std::size_t length : lengths_around(boundaries)) counts.push_back(static_cast<int>(length));
    counts.push_back(most - 1);
    return counts;
  }

  std::size_t clamped(int count) const { return std::min(static_cast<std::size_t>(std::max(count, 0)), capacity); }
  Array count_of(int count) const { return offset_view(Ints{count}); }

  template <class T>
  std::vector<T> head(std::vector<T> values, int count) const {
    values.resize(clamped(count));
    return values;
  }

  /// `start`, and then the rest of `whole`.
  template <class T>
  static std::vector<T> laid_over(const std::vector<T>& start, std::vector<T> whole) {
    std::ranges::copy(start, whole.begin());
    return whole;
  }

  ElementwiseKernel make_axpy() const {
    return {context, {.arguments = "int s, const int* x, int* y", .operation = "y[i] += s * x[i] + n"}};
  }
};

}  // namespace clsplice::test
