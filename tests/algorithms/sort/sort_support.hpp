// The sorts' oracle, and keys that are hard to sort.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "support.hpp"

namespace clsplice::test {

/// By value, with all NaNs equal and last.
template <class Key>
bool precedes(Key a, Key b) {
  if constexpr (std::floating_point<Key>) return !std::isnan(a) && (std::isnan(b) || a < b);
  return a < b;
}

template <class Key>
Ints stable_order(const std::vector<Key>& keys, bool descending = false) {
  std::vector<std::pair<Key, int>> pairs;
  pairs.reserve(keys.size());
  for (const Key key : keys) pairs.emplace_back(key, static_cast<int>(pairs.size()));
  std::stable_sort(pairs.data(), pairs.data() + pairs.size(), [&](const auto& a, const auto& b) {
    return descending ? precedes(b.first, a.first) : precedes(a.first, b.first);
  });
  Ints order;
  for (const auto& pair : pairs) order.push_back(pair.second);
  return order;
}

template <class T>
std::vector<T> permuted(const std::vector<T>& values, const Ints& order) {
  std::vector<T> result;
  for (const int index : order) result.push_back(values[static_cast<std::size_t>(index)]);
  return result;
}

/// Any bits at all. A third of the keys repeat an earlier one, and some are the type's extremes.
template <class Key>
std::vector<Key> random_keys(std::size_t count, unsigned seed) {
  using Limits = std::numeric_limits<Key>;
  std::vector<Key> special{Limits::lowest(), Limits::max(), 0};
  if constexpr (std::floating_point<Key>) {
    special.insert(special.end(), {-Key{0}, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(),
                                   -Limits::quiet_NaN(), Limits::denorm_min(), -Limits::denorm_min()});
  }
  std::mt19937_64 random(seed);
  std::vector<Key> keys(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bits = random();
    std::memcpy(&keys[i], &bits, sizeof(Key));
    if (i > 0 && random() % 3 == 0) keys[i] = keys[random() % i];
    if (random() % 50 == 0) keys[i] = special[random() % special.size()];
  }
  return keys;
}

}  // namespace clsplice::test
