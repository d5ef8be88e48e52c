// The algorithm behind RadixSort: finds the keys, and decides what travels with them through the radix passes.
#pragma once

#include <deque>
#include <optional>

#include "algorithms/sort/radix.hpp"
#include "clsplice/sort.hpp"
#include "primitives/gather.hpp"
#include "runtime/launch/binding.hpp"
#include "runtime/programs/companion.hpp"

namespace clsplice::detail {

struct SortSpec : RadixSortSpec {
  bool returns_order = false;     ///< The one result is then the indices in sorted order, and no array is named.
  bool keys_are_scratch = false;  ///< The caller drops the sorted keys, so they count against the memory limit.
};

class ColumnSort;

class Sort {
 public:
  Sort(ContextState& state, const SortSpec& spec);

  SortedArrays enqueue(const RadixSortCall& call, std::span<const Argument> args) const;

  const SortSpec& spec() const { return spec_; }
  const KernelSet& kernels() const { return kernels_; }
  /// For a sort across ranks.
  const ColumnSort& columns() const;

 private:
  friend class ColumnSort;

  /// What the radix passes move besides the keys.
  enum class Payload {
    none,
    array,  ///< The only other array, whose elements are small.
    index,  ///< The arrays are gathered by it afterwards.
  };

  Payload choose_payload(const SortSpec& spec) const;
  std::size_t payload_size() const;
  const FittedProgram& key_program(const Target& wanted) const;
  std::size_t checked_size(const Binding& binding) const;
  std::size_t checked_key_bits(const RadixSortCall& call) const;
  Array compute_keys(const RadixSortCall& call, const Binding& binding, const QueuePtr& queue, std::size_t size) const;

  SortSpec spec_;
  KernelSet kernels_;
  Effects effects_;
  std::vector<std::size_t> sorted_;  // Like the next two, by parameter.
  KeyFormat key_;
  std::optional<std::size_t> key_array_;  // If the keys need no computing.
  std::vector<std::size_t> followers_;    // The sorted arrays but that one.
  Payload payload_;
  Radix radix_;
  std::deque<Gather> gathers_;  // One for each follower, if the payload is the index.
  Companion<ColumnSort> columns_;
};

}  // namespace clsplice::detail
