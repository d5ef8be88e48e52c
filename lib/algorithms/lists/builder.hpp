// The algorithm behind ListOfListsBuilder: count and scan; allocate, by a capacity or by the totals; write.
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
  /// The arrays of one call. Those of a list are null where it does not need them.
  struct Work {
    Indices rows;  ///< The objects, and one more.
    std::vector<bool> is_built;
    std::vector<Array> positions;
    std::vector<Array> numbers;  ///< Of the objects whose lists are not empty.
    std::vector<Array> entries;
    std::vector<std::size_t> capacities{};  ///< Empty if the totals are waited for.
    Array lengths{};                        ///< With capacities: the number of rows, then each list's total.
    Array aside{};                          ///< The stash, or under `debug` the digests.
    std::size_t stash_bytes = 0;            ///< For each list of each object.
  };

  ListBuilder(ContextState& state, const ListBuilderSpec& spec);

  // Without capacities, the first step must be submitted before the second is appended, which waits for its totals.
  Work append_counting(CommandList& commands, const ListBuilderCall& call, const Indices& objects,
                       std::span<const Argument> args) const;
  ListMap append_writing(CommandList& commands, Work work, std::span<const Argument> args) const;
  /// Objects with limits need a capacity. `other_array` may give the queue.
  BuiltLists enqueue(const ListBuilderCall& call, const Indices& objects, std::span<const Argument> args,
                     const Array& other_array = {}) const;
  ContextState& state() const { return kernels_.state(); }

 private:
  std::vector<std::size_t> checked_capacities(const ListCapacity& given, const std::vector<bool>& is_built) const;
  void append_generate(CommandList& commands, const Binding& binding, const Work& work, bool is_counting) const;
  void add_stash(CommandList& commands, Work& work) const;
  std::size_t checked_total(const ListForm& list, const Array& positions) const;

  KernelSet kernels_;
  std::vector<ListForm> lists_;
  bool stashes_;
  Positions positions_;
  std::optional<Reduction> find_difference_;  // Under `debug`.
};

}  // namespace clsplice::detail
