// The kernel that runs `cls_apply` for each index. Any algorithm's program may include it.
#pragma once

#include "primitives/policy_table.hpp"
#include "runtime/launch/indices.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

inline constexpr auto map_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 256, .groups_per_unit = 16}},
    {DeviceClass::nvidia, 4, {256, 4}},
    {DeviceClass::other_gpu, 4, {256, 4}},
    {DeviceClass::gpu_on_cpu, 4, {64, 4}},
    {DeviceClass::short_loops, 4, {256, 4}},
});
inline constexpr PolicyTable map_table{"map", 4, 16, map_rows};

inline Policy map_policy(const Target& target, std::size_t element_size = 4) {
  return map_table.scaled_policy(target, element_size);
}

inline void add_map(Recipe& recipe, const Target& target, const Policy& policy) {
  recipe.define("CLS_MAP_GROUP_SIZE", policy.group_size);
  recipe.define("CLS_MAP_ITEMS", policy.items);
  recipe.add_kernels(target.strategy == Strategy::cpu ? "primitives/map_cpu.cl" : "primitives/map_gpu.cl", {"map"},
                     policy);
}

/// Under counted dispatch. Groups with no tickets drift apart in memory, the further the longer they live.
inline constexpr std::size_t map_groups_per_unit = 96;

/// Over the launcher's extent, which may be empty.
inline void launch_map(const Launcher& launch, std::int64_t start = 0, std::int64_t step = 1) {
  if (launch.size() == 0) return;
  const Policy& policy = launch.program().policy_of("map");
  const std::size_t groups = policy.groups(launch.size(), launch.device());
  launch("map", policy.groups_per_unit == 0 ? launch.groups_for(groups, map_groups_per_unit) : groups, start, step);
}

}  // namespace clsplice::detail
