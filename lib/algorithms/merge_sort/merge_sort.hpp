// The algorithm behind MergeSort: one launch sorts each tile, and passes then merge ever longer runs.
#pragma once

#include "algorithms/merge/comparator.hpp"
#include "algorithms/merge/pass.hpp"
#include "clsplice/merge_sort.hpp"
#include "primitives/policy_table.hpp"

namespace clsplice::detail {

/// The columns are Policy's: group size, items, and groups per unit.
inline constexpr auto merge_sort_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 4}},
    {DeviceClass::nvidia, 4, {256, 33, 8}},
    {DeviceClass::nvidia, 8, {256, 17, 8}},
    {DeviceClass::nvidia, 16, {256, 9, 8}},
    {DeviceClass::other_gpu, 4, {256, 9, 8}},
    {DeviceClass::gpu_on_cpu, 4, {32, 3, 2}},
    {DeviceClass::short_loops, 4, {128, 5, 512}},
});
inline constexpr PolicyTable merge_sort_table{"merge_sort", 4, 16, merge_sort_rows};

class MergeSorter {
 public:
  MergeSorter(ContextState& state, const MergeSortSpec& spec);

  /// `args` are those of the spec.
  KeysAndValues append(CommandList& commands, const KeysAndValues& input, const Segments& segments,
                       std::span<const Argument> args) const;
  MergeSorted enqueue(const MergeSortCall& call, std::span<const Argument> args) const;
  /// Builds those that the constructor leaves to the first call that needs them.
  void build_other_variants() const;

 private:
  /// A payload is one word of the size of an index. Other values follow their indices afterwards.
  struct Variant {
    bool has_payload = false;
    bool has_segments = false;
  };

  const FittedProgram& program(const Target& wanted, Variant variant, Dispatch dispatch = Dispatch::plain) const;
  Indices checked_indices(const Binding& binding, const KeysAndValues& input) const;

  KernelSet kernels_;
  Comparator comparator_;
};

}  // namespace clsplice::detail
