// The algorithm behind ListOfListsBuilder: count and scan; wait for the totals and allocate; write.
#pragma once

#include "algorithms/lists/declarations.hpp"
#include "algorithms/lists/positions.hpp"
#include "algorithms/reduction/reduction.hpp"

namespace clsplice::detail {

// The map that runs `generate`, and the same for a `complex_kernel`.
inline constexpr auto lists_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 256, .groups_per_unit = 16}},
    {DeviceClass::nvidia, 4, {128, 4}},
    {DeviceClass::other_gpu, 4, {256, 4}},
    {DeviceClass::gpu_on_cpu, 4, {64, 2}},
    {DeviceClass::short_loops, 4, {64, 1}},
});
inline constexpr auto complex_lists_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 4, .groups_per_unit = 256}},
    {DeviceClass::nvidia, 4, {128, 1}},
    {DeviceClass::other_gpu, 4, {64, 1}},
    {DeviceClass::gpu_on_cpu, 4, {64, 1}},
    {DeviceClass::short_loops, 4, {64, 1}},
});
inline constexpr PolicyTable lists_table{"lists", 4, 4, lists_rows};
inline constexpr PolicyTable complex_lists_table{"complex_lists", 4, 4, complex_lists_rows};

inline Policy lists_policy(const Target& target, bool is_complex) {
  return (is_complex ? complex_lists_table : lists_table).policy(target, 4);
}

class ListBuilder {
 public:
  ListBuilder(ContextState& state, const ListBuilderSpec& spec);

  /// The sizes of the results come from the device. So this submits the counting by itself, on the list's queue and
  /// after `call.wait_for`, and waits for it. It appends the rest. Under `debug`, `first_difference` gets the first
  /// object whose two passes differ, or INT64_MAX.
  ListMap append(CommandList& commands, const ListBuilderCall& call, std::size_t objects,
                 std::span<const Argument> args, Array* first_difference = nullptr) const;
  BuiltLists enqueue(const ListBuilderCall& call, std::size_t objects, std::span<const Argument> args) const;

 private:
  /// The arrays of one call. Those of a list are null where it does not need them.
  struct Work {
    std::size_t objects;
    std::vector<Array> positions;
    std::vector<Array> numbers;  ///< Of the objects whose lists are not empty.
    std::vector<Array> entries;
    Array digests{};
  };

  void append_generate(CommandList& commands, const Binding& binding, const Work& work, bool is_counting) const;
  std::size_t checked_total(const ListForm& list, const Array& positions) const;
  ListMap allocate_lists(CommandList& commands, Work& work, const std::vector<bool>& is_built) const;

  KernelSet kernels_;
  std::vector<ListForm> lists_;
  Positions positions_;
  std::optional<Reduction> find_difference_;  // Under `debug`.
};

}  // namespace clsplice::detail
