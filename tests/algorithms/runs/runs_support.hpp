// The host's runs.
#pragma once

#include "support.hpp"

namespace clsplice::test {

/// Runs of `mean` keys on average. Keys come back later.
inline Ints keys_in_runs(std::size_t n, int mean, unsigned seed) {
  Ints keys = random_values(n, seed, 1, mean);
  int key = 0;
  for (int& each : keys) each = key = (key + (each == 1 ? 7 : 0)) % 100;
  return keys;
}

/// With the end of the last run.
template <class Key, class Equal = std::equal_to<>>
Ints run_starts(const std::vector<Key>& keys, Equal is_equal = {}) {
  Ints starts;
  for (std::size_t i = 0; i <= keys.size(); ++i) {
    if (i == 0 || i == keys.size() || !is_equal(keys[i - 1], keys[i])) starts.push_back(static_cast<int>(i));
  }
  return starts;
}

template <class T, class Join>
std::vector<T> folded_runs(const Ints& starts, const std::vector<T>& values, Join join) {
  std::vector<T> totals;
  for (std::size_t run = 0; run + 1 < starts.size(); ++run) {
    const auto first = values.begin() + starts[run];
    totals.push_back(std::accumulate(first + 1, values.begin() + starts[run + 1], *first, join));
  }
  return totals;
}

template <class T>
std::vector<T> firsts_of_runs(const Ints& starts, const std::vector<T>& values) {
  return folded_runs(starts, values, [](const T& first, const T&) { return first; });
}

}  // namespace clsplice::test
