// Sorted data and host oracles, for the tests of the algorithms that compare keys.
#pragma once

#include <cmath>

#include "algorithms/merge/policy.hpp"
#include "support.hpp"

namespace clsplice::test {

/// Ordered by `key` alone, so `tag` shows which of equal elements a result has.
struct Tagged {
  int key;
  int tag;
  friend bool operator<(const Tagged& a, const Tagged& b) { return a.key < b.key; }
};
CLSPLICE_STRUCT(Tagged, key, tag);

struct WideRecord {
  cl_long rest[5];  // NOLINT(modernize-avoid-c-arrays)
  cl_long key;
  friend bool operator<(const WideRecord& a, const WideRecord& b) { return a.key < b.key; }
};
CLSPLICE_STRUCT(WideRecord, rest, key);

/// The order of `sort`.
struct NansLast {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_floating_point_v<T>) return a < b || (std::isnan(b) && !std::isnan(a));
    return a < b;
  }
};

template <class T>
std::vector<T> stably_sorted(std::vector<T> values) {
  std::stable_sort(values.begin(), values.end(), NansLast());
  return values;
}

/// With about `distinct` different values, of both signs.
inline Ints sorted_ints(std::size_t count, unsigned seed, int distinct) {
  return stably_sorted(random_values(count, seed, -distinct / 2, (distinct - 1) / 2));
}

/// Few values, among them both zeros, subnormals, infinities and NaNs of both signs.
template <class T>
std::vector<T> odd_floats(std::size_t count, unsigned seed) {
  using Limits = std::numeric_limits<T>;
  const std::array<T, 6> sizes{0, Limits::denorm_min(), 1, 7, Limits::infinity(), Limits::quiet_NaN()};
  std::vector<T> values;
  for (const unsigned pick : random_values(count, seed, 0U, 11U))
    values.push_back(pick % 2 == 0 ? sizes[pick / 2] : -sizes[pick / 2]);
  return values;
}

template <class Record>
std::vector<Record> records_of(const Ints& keys, int first_tag = 0) {
  std::vector<Record> records;
  for (const int key : keys) {
    const int tag = first_tag + static_cast<int>(records.size());
    if constexpr (std::is_same_v<Record, Tagged>) {
      records.push_back({key, tag});
    } else {
      records.push_back({{tag, 1, key, 2, -tag}, key});
    }
  }
  return records;
}

template <class T>
std::vector<T> concatenated(std::vector<T> a, const std::vector<T>& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// Where each key of the stably sorted ones comes from.
template <class T>
Ints stable_sources(const std::vector<T>& keys) {
  Ints order = counting(keys.size());
  std::ranges::stable_sort(order, NansLast(), [&](int index) { return keys[static_cast<std::size_t>(index)]; });
  return order;
}

template <class T>
std::vector<T> taken_on_host(const std::vector<T>& values, const Ints& indices) {
  std::vector<T> result;
  for (const int index : indices)
    result.push_back(index >= 0 && index < std::ssize(values) ? values[static_cast<std::size_t>(index)] : T{});
  return result;
}

template <class T>
Ints bounds_on_host(const std::vector<T>& keys, const std::vector<T>& needles, bool is_upper) {
  Ints places;
  for (const T& needle : needles) {
    const auto found = is_upper ? std::upper_bound(keys.begin(), keys.end(), needle, NansLast())
                                : std::lower_bound(keys.begin(), keys.end(), needle, NansLast());
    places.push_back(static_cast<int>(found - keys.begin()));
  }
  return places;
}

using SetFunction = Selected (*)(const Array&, const Array&, const SetCall&);
inline constexpr std::array<SetFunction, 4> set_functions{set_intersection, set_union, set_difference,
                                                          set_symmetric_difference};

template <class T>
std::vector<T> set_on_host(SetFunction function, const std::vector<T>& a, const std::vector<T>& b) {
  std::vector<T> kept;
  const auto out = std::back_inserter(kept);
  if (function == set_functions[0]) std::ranges::set_intersection(a, b, out, NansLast());
  if (function == set_functions[1]) std::ranges::set_union(a, b, out, NansLast());
  if (function == set_functions[2]) std::ranges::set_difference(a, b, out, NansLast());
  if (function == set_functions[3]) std::ranges::set_symmetric_difference(a, b, out, NansLast());
  return kept;
}

/// The first `most` pairs.
template <class T>
std::pair<Ints, Ints> join_on_host(const std::vector<T>& a, const std::vector<T>& b, std::size_t most = SIZE_MAX) {
  const Ints lows = bounds_on_host(b, a, false);
  const Ints highs = bounds_on_host(b, a, true);
  Ints left;
  Ints right;
  for (std::size_t index = 0; index < a.size(); ++index) {
    for (int other = lows[index]; other < highs[index] && left.size() < most; ++other) {
      left.push_back(static_cast<int>(index));
      right.push_back(other);
    }
  }
  return {left, right};
}

struct OrderFixture : DeviceFixture {
  std::size_t tile_of(const detail::PolicyTable& table, std::size_t key_size, std::size_t payload_size = 0) const {
    return merging_policy(table, target, key_size, payload_size).tile_size();
  }

  /// A counted view of `values`, with others after them that would spoil the result.
  template <class T>
  Array counted(std::vector<T> values, std::size_t spare = 700) const {
    const Array count = offset_view(std::vector{static_cast<cl_long>(values.size())});
    values.resize(values.size() + spare);
    return offset_view(values).first(count);
  }

  /// Lengths of two arrays: one side empty, very unequal sides, and totals on both sides of a tile's end.
  static std::vector<std::pair<std::size_t, std::size_t>> length_pairs(std::size_t tile) {
    return {{0, 0},
            {0, 1},
            {1, 0},
            {1, 1},
            {tile + 1, 0},
            {0, tile},
            {tile - 2, 1},
            {tile / 2, tile - tile / 2},
            {1, tile},
            {3, 3 * tile},
            {2 * tile, 2},
            {tile, tile + 1},
            {5 * tile + 3, 6 * tile - 1}};
  }
};

}  // namespace clsplice::test
