// The tiles of the calls by segments and along an axis. The columns are Policy's: group size, items, groups per unit
// and window. A group takes one share.
#pragma once

#include <bit>

#include "primitives/policy_table.hpp"

namespace clsplice::detail {

inline constexpr std::size_t most_slots = std::size_t{1} << 30;

/// How many groups the work is divided for. That decides a float's bits, which under `cpu` do not depend on the cores.
inline std::size_t most_groups(const Policy& policy, const Target& target) {
  constexpr std::size_t nominal_cores = 16;
  return policy.groups_per_unit * (target.strategy == Strategy::cpu ? nominal_cores : target.device.compute_units);
}

inline constexpr auto walk_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 16, .accumulators = 16}},
    {DeviceClass::nvidia,
     4,
     {.group_size = 128, .items = 16, .groups_per_unit = 96, .window = 4, .longest = most_slots}},
    {DeviceClass::other_gpu, 4, {.group_size = 256, .items = 8, .groups_per_unit = 16, .longest = most_slots}},
    {DeviceClass::gpu_on_cpu, 4, {.group_size = 32, .items = 4, .groups_per_unit = 24, .window = 2, .longest = 1000}},
    {DeviceClass::short_loops, 4, {.group_size = 256, .items = 4, .groups_per_unit = 128, .longest = most_slots}},
});
inline constexpr PolicyTable walk_table{"segments", 4, 16, walk_rows};

/// `held_size` is that of the values in a tile; 0 for a map, which holds none.
inline Policy walk_policy(const Target& target, std::size_t element_size, std::size_t held_size) {
  Policy policy = walk_table.scaled_policy(target, std::max(element_size, held_size));
  if (target.strategy == Strategy::cpu) {
    policy.accumulators =
        std::bit_floor(scaled(policy.accumulators, sizeof(cl_int), std::max<std::size_t>(held_size, 1)));
    return policy;
  }
  policy = within_local_memory(
      within_stack(policy, target.device, held_size), target.device, held_size, [&](const Policy& tried) {
        // For each work-item: its segments' entries, a strip's word, a count, a strip with its gap, and a partial.
        return tried.group_size * (14 * tried.window + 16 + (std::bit_floor(tried.items) + 3) * held_size + 8);
      });
  policy.items = std::min(std::bit_floor(policy.items), policy.group_size);
  return policy;
}

/// `batch` is the lanes of a band, and `items` the rows whose loads are in flight together.
inline constexpr auto lines_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.groups_per_unit = 4, .batch = 1024}},
    {DeviceClass::nvidia, 4, {.group_size = 256, .items = 8, .groups_per_unit = 16, .batch = 1}},
    {DeviceClass::other_gpu, 4, {.group_size = 256, .items = 8, .groups_per_unit = 16, .batch = 1}},
    {DeviceClass::gpu_on_cpu, 4, {.group_size = 32, .items = 2, .groups_per_unit = 4, .batch = 1}},
    {DeviceClass::short_loops, 4, {.group_size = 256, .items = 2, .groups_per_unit = 256, .batch = 1}},
});
inline constexpr PolicyTable lines_table{"axis", 4, 16, lines_rows};

inline Policy lines_policy(const Target& target, std::size_t element_size) {
  Policy policy = within_stack(lines_table.scaled_policy(target, element_size), target.device, element_size);
  policy.batch = scaled(policy.batch, sizeof(cl_int), element_size);
  return policy;
}

/// A group for each chunk.
inline constexpr auto plan_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 256, .groups_per_unit = 4}},
    {DeviceClass::nvidia, 4, {128, 8, 8}},
    {DeviceClass::other_gpu, 4, {128, 8, 8}},
    {DeviceClass::gpu_on_cpu, 4, {32, 4, 20}},
    {DeviceClass::short_loops, 4, {256, 8, 512}},
});
inline constexpr PolicyTable plan_table{"plan", 4, 4, plan_rows};

}  // namespace clsplice::detail
