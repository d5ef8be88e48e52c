// The tiles of the merges, the set operations and the searches. The columns are Policy's: group size, items, groups per
// unit, window and prefetch.
#pragma once

#include <bit>

#include "primitives/policy_table.hpp"

namespace clsplice::detail {

inline constexpr auto merge_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 4}},
    {DeviceClass::nvidia, 4, {256, 31, 8}},
    {DeviceClass::nvidia, 8, {512, 11, 8}},
    {DeviceClass::nvidia, 16, {256, 9, 8}},
    {DeviceClass::other_gpu, 4, {256, 9, 8}},
    {DeviceClass::gpu_on_cpu, 4, {32, 3, 2}},
    {DeviceClass::short_loops, 4, {128, 5, 512}},
});
inline constexpr PolicyTable merge_table{"merge", 4, 16, merge_rows};

inline constexpr auto set_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 4}},
    {DeviceClass::nvidia, 4, {256, 31, 16, 96, 24576}},
    {DeviceClass::amd, 4, {256, 19, 16, 64}},
    {DeviceClass::intel_gpu, 4, {256, 15, 16, 64}},
    {DeviceClass::other_gpu, 4, {256, 9, 16, 64}},
    {DeviceClass::gpu_on_cpu, 4, {32, 3, 2, 16, 4096}},
    {DeviceClass::short_loops, 4, {128, 5, 512}},
});
inline constexpr PolicyTable set_table{"set_operations", 4, 16, set_rows};

/// For either table, and the merge sort's. A row goes by key and value together.
inline Policy merging_policy(const PolicyTable& table, const Target& target, std::size_t key_size,
                             std::size_t payload_size) {
  const std::size_t size = key_size + payload_size;
  Policy policy = table.scaled_policy(target, size);
  if (target.strategy == Strategy::cpu) return policy;
  policy.items -= 1 - policy.items % 2;
  return within_local_memory(
      within_stack(policy, target.device, size), target.device, key_size, [&](const Policy& tried) {
        // Besides the slots: for each work-item a cut, or a partial and one in the window.
        const std::size_t slots = tried.tile_size() + tried.items + 1;
        return slots * (key_size + (payload_size != 0 ? sizeof(cl_ushort) : 0)) +
               tried.group_size * (&table == &set_table ? 2 * sizeof(cl_ulong) : sizeof(cl_ushort));
      });
}

/// `steps` are those that a search takes in each level of its index, and `capacity` is the keys in local memory.
inline constexpr auto search_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 32, .groups_per_unit = 4, .steps = 4, .capacity = 4096}},
    {DeviceClass::nvidia, 4, {.group_size = 256, .items = 4, .groups_per_unit = 8, .steps = 3, .capacity = 4096}},
    {DeviceClass::other_gpu, 4, {.group_size = 256, .items = 4, .groups_per_unit = 16, .steps = 3, .capacity = 2048}},
    {DeviceClass::gpu_on_cpu, 4, {.group_size = 32, .items = 2, .groups_per_unit = 2, .steps = 2, .capacity = 64}},
    {DeviceClass::short_loops, 4, {.group_size = 128, .items = 2, .steps = 4, .capacity = 64}},
});
inline constexpr PolicyTable search_table{"search", 4, 4, search_rows};

inline Policy search_policy(const Target& target, std::size_t key_size) {
  Policy policy = within_stack(search_table.policy(target, key_size), target.device, key_size);
  policy.items = scaled(policy.items, sizeof(cl_ulong), key_size);
  const std::size_t room = (target.device.local_memory - local_bytes_for_driver) / key_size;
  policy.capacity =
      std::bit_floor(std::clamp<std::size_t>(room, 1, scaled(policy.capacity, sizeof(cl_uint), key_size)));
  return policy;
}

}  // namespace clsplice::detail
