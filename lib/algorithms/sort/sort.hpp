// The algorithm behind RadixSort: finds the keys, and decides what travels with them through the radix passes.
#pragma once

#include <deque>
#include <optional>

#include "algorithms/segmented_sort/segmented_radix.hpp"
#include "algorithms/segmented_sort/transpose.hpp"
#include "algorithms/segments/division.hpp"
#include "clsplice/sort.hpp"
#include "primitives/gather.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

struct SortSpec : RadixSortSpec {
  bool returns_order = false;      ///< The one result is then the indices in sorted order, and no array is named.
  bool keys_are_scratch = false;   ///< The caller drops the sorted keys, so they count against the memory limit.
  bool is_only_segmented = false;  ///< Every call `is_segmented`.
};

class Sort {
 public:
  Sort(ContextState& state, const SortSpec& spec);

  /// Returns the sorted arrays.
  std::vector<Array> append(CommandList& commands, const RadixSortCall& call, std::span<const Argument> args) const;
  SortedArrays enqueue(const RadixSortCall& call, std::span<const Argument> args) const;
  /// Computes them, where there is no `key_array`. `keys` is the list's own.
  void append_keys(CommandList& commands, const Binding& binding, const Extent& extent, const Array& keys) const;
  Indices checked_indices(const Binding& binding, const std::optional<Axis>& axis = {}) const;
  std::size_t checked_key_bits(const RadixSortCall& call) const;
  /// Builds all that calls with segments or an axis can need.
  void build_divided_variants() const;

  const SortSpec& spec() const { return spec_; }
  const KernelSet& kernels() const { return kernels_; }
  const KeyFormat& key() const { return key_; }
  // By parameter.
  const std::vector<std::size_t>& sorted() const { return sorted_; }
  std::optional<std::size_t> key_array() const { return key_array_; }
  const std::vector<std::size_t>& followers() const { return followers_; }

 private:
  /// What the radix passes move besides the keys.
  enum class Payload {
    none,
    array,  ///< The only other array, whose elements are small.
    index,  ///< The arrays are gathered by it afterwards.
  };

  Payload choose_payload(const SortSpec& spec) const;
  std::size_t payload_size() const;
  /// Whether a key depends on its segment, or on its position there.
  bool has_placed_keys() const { return !key_array_ && PlaceNames(kernels_.code()).are_used(); }
  Recipe keys_recipe(bool is_divided) const;
  const FittedProgram& divided_keys_program(const Target& wanted, Way way) const;
  void append_divided_keys(CommandList& commands, const Binding& binding, const Indices& indices,
                           const RadixSortCall& call, const Array& keys) const;
  RadixForm radix_form() const;
  std::shared_ptr<const SegmentedRadix> segmented_radix() const;
  std::optional<Axis> checked_axis(const Binding& binding, const RadixSortCall& call) const;
  /// `results` are flat, and not empty.
  void append_passes(CommandList& commands, const Binding& binding, const Indices& indices, const RadixSortCall& call,
                     const std::optional<Axis>& axis, const std::vector<Array>& results) const;

  SortSpec spec_;
  KernelSet kernels_;
  Effects effects_;
  std::vector<std::size_t> sorted_;
  KeyFormat key_;
  std::optional<std::size_t> key_array_;  // If the keys need no computing.
  std::vector<std::size_t> followers_;    // The sorted arrays but that one.
  Payload payload_;
  std::optional<Radix> radix_;
  std::deque<Gather> gathers_;  // One for each follower, if the payload is the index.
};

/// Whether the call sorts anything but the whole.
bool is_segmented(const Segments& segments, const std::optional<Axis>& axis);

/// For the sorts that take their types from their arrays. Each uses the fields that apply to it.
struct SortTypes {
  DType key_dtype{};
  DType value_dtype{};
  DType index_dtype{};  ///< Of argsort's indices, or KeyValueSorter's starts.
  bool segmented = false;
};

/// That of the function `sort`.
SortSpec sort_spec(const DType& key_dtype, const DType& index_dtype, bool descending = false);

// Each builds all that its function needs for these types, at any length.
void build_sort(ContextState& state, const SortTypes& types);
void build_argsort(ContextState& state, const SortTypes& types);
void build_key_value_sort(ContextState& state, const SortTypes& types);

}  // namespace clsplice::detail
