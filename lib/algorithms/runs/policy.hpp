// The tiles for runs. The columns are Policy's: group size, items, groups per unit, window and prefetch.
#pragma once

#include "primitives/policy_table.hpp"

namespace clsplice::detail {

inline constexpr auto find_runs_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 32768, .groups_per_unit = 4}},
    {DeviceClass::nvidia, 4, {256, 32, 16, 64, 24576}},
    {DeviceClass::amd, 4, {256, 24, 16, 64}},
    {DeviceClass::intel_gpu, 4, {256, 16, 16, 64}},
    {DeviceClass::other_gpu, 4, {256, 12, 16, 64}},
    {DeviceClass::gpu_on_cpu, 4, {64, 5, 2, 16, 4096}},
    {DeviceClass::short_loops, 4, {256, 5, 512}},
});
inline constexpr auto reduce_by_key_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 32768, .groups_per_unit = 4}},
    {DeviceClass::nvidia, 4, {256, 28, 16, 48, 24576}},
    {DeviceClass::nvidia_portable, 4, {256, 32, 16, 96}},
    {DeviceClass::amd, 4, {256, 12, 16, 64}},
    {DeviceClass::intel_gpu, 4, {256, 10, 16, 64}},
    {DeviceClass::other_gpu, 4, {256, 8, 16, 64}},
    {DeviceClass::gpu_on_cpu, 4, {64, 5, 2, 16, 4096}},
    {DeviceClass::short_loops, 4, {256, 5, 512}},
});
inline constexpr PolicyTable find_runs_table{"find_runs", 4, 16, find_runs_rows};
inline constexpr PolicyTable reduce_by_key_table{"reduce_by_key", 4, 16, reduce_by_key_rows};

/// `value_size` is 0 for `find_runs`.
inline Policy runs_policy(const Target& target, std::size_t key_size, std::size_t value_size) {
  const std::size_t widest = std::max(key_size, value_size);
  Policy policy = (value_size == 0 ? find_runs_table : reduce_by_key_table).scaled_policy(target, widest);
  if (target.strategy == Strategy::cpu) return policy;
  policy = within_stack(policy, target.device, widest);
  policy = within_local_memory(policy, target.device, value_size, [&](const Policy& tried) {
    // The values with their padding, a partial for each work-item and in the window, and the words of flags.
    const std::size_t partial = value_size + std::max(std::min(value_size, sizeof(cl_long16)), sizeof(cl_uint));
    const std::size_t padding = tried.tile_size() / std::min<std::size_t>(tried.group_size, 32);
    return (tried.tile_size() + padding) * value_size +
           (tried.group_size + std::min(tried.group_size, tried.window) + 1) * partial +
           tried.group_size * 5 * sizeof(cl_uint);
  });
  policy.items = std::min(policy.items, policy.group_size);  // Each work-item takes one word of flags.
  return policy;
}

}  // namespace clsplice::detail
