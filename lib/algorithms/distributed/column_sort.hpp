// The device's side of a sort across ranks. There the keys, once computed, are one more array that travels.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "algorithms/merge/ordered.hpp"
#include "algorithms/sort/sort.hpp"
#include "primitives/key_search.hpp"

namespace clsplice::detail {

class ColumnSort {
 public:
  /// Made by the first call, and kept with `users`.
  static std::shared_ptr<const ColumnSort> of(const Sort& users);
  explicit ColumnSort(const Sort& sort);

  std::size_t key_bits(const RadixSortCall& call) const { return sort_.checked_key_bits(call); }

  /// The keys, then the other sorted arrays, all in the order of this rank's keys.
  SortedArrays sort_own(const RadixSortCall& call, std::span<const Argument> args, const Placement& placement) const;
  /// Sorts columns that consist of sorted stretches. `cuts` are where those begin, then the end.
  SortedArrays join(const RadixSortCall& call, std::vector<Array> columns, std::span<const std::uint64_t> cuts) const;
  /// As the spec lists them.
  std::vector<Array> results_of(const std::vector<Array>& columns, const Binding& binding) const;

  /// Replaces each probe by the number of sorted keys before it, or else not after it. A probe is a key's place among
  /// all values of `key_bits`. Waits for the device.
  void count(const RadixSortCall& call, const Array& keys, std::vector<std::uint64_t>& probes, bool is_inclusive) const;

 private:
  SortSpec columns_spec() const;
  SortedArrays merge(const RadixSortCall& call, const std::vector<Array>& a, const std::vector<Array>& b) const;

  const Sort& sort_;
  Sort of_columns_;
  KeySearch search_;
  std::deque<Merger> mergers_;  // One for each follower, or for the keys alone. None if a follower is too wide.
};

}  // namespace clsplice::detail
