// The device's side of a sort across ranks. There the keys, once computed, are one more array that travels.
#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/sort/sort.hpp"

namespace clsplice::detail {

class ColumnSort {
 public:
  /// Builds all that it needs. `sort` must outlive it.
  explicit ColumnSort(const Sort& sort);

  /// Checks a call.
  std::size_t size_of(const RadixSortCall& call, const Binding& binding) const;
  std::size_t key_bits(const RadixSortCall& call) const { return sort_.checked_key_bits(call); }

  /// The keys, then the other sorted arrays.
  std::vector<Array> columns_of(const RadixSortCall& call, const Binding& binding) const;
  SortedArrays sort(const RadixSortCall& call, const std::vector<Array>& columns) const;
  /// As the spec lists them.
  std::vector<Array> results_of(const std::vector<Array>& columns, const Binding& binding) const;

  /// Replaces each probe by the number of sorted keys before it, or else not after it. A probe is a key's place among
  /// all values of `key_bits`. Waits for the device.
  void count(const RadixSortCall& call, const Array& keys, std::vector<std::uint64_t>& probes, bool is_inclusive) const;

 private:
  SortSpec columns_spec() const;
  const FittedProgram& search_program(const Target& wanted) const;

  const Sort& sort_;
  Sort of_columns_;
  KernelSet search_;
};

}  // namespace clsplice::detail
