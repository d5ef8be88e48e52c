// The scans' tiles. The columns are Policy's: group size, items, groups per unit, window and prefetch.
#pragma once

#include "primitives/policy_table.hpp"

namespace clsplice::detail {

inline constexpr auto scan_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 1, .batch = 8}},
    {DeviceClass::nvidia, 1, {256, 47, 0, 128, 24576}},
    {DeviceClass::nvidia, 2, {256, 47, 0, 64, 24576}},
    {DeviceClass::nvidia, 4, {256, 33, 0, 64, 24576}},
    {DeviceClass::nvidia, 8, {256, 21, 0, 64, 24576}},
    {DeviceClass::nvidia, 16, {256, 9, 0, 64, 24576}},
    {DeviceClass::amd, 4, {256, 19, 0, 64}},
    {DeviceClass::intel_gpu, 4, {256, 15, 0, 64}},
    {DeviceClass::other_gpu, 4, {256, 13, 0, 64}},
    {DeviceClass::gpu_on_cpu, 4, {64, 5, 0, 16, 4096}},
    {DeviceClass::short_loops, 4, {256, 7}},
});
inline constexpr auto segmented_scan_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 1, .batch = 64}},
    {DeviceClass::nvidia, 1, {256, 29, 0, 128, 24576}},
    {DeviceClass::nvidia, 2, {256, 31, 0, 64, 24576}},
    {DeviceClass::nvidia, 4, {256, 27, 0, 64, 12288}},
    {DeviceClass::nvidia, 8, {256, 19, 0, 64, 12288}},
    {DeviceClass::nvidia, 16, {256, 7, 0, 128, 24576}},
    {DeviceClass::nvidia_portable, 4, {256, 29, 0, 64}},
    {DeviceClass::amd, 4, {256, 15, 0, 64}},
    {DeviceClass::intel_gpu, 4, {256, 13, 0, 64}},
    {DeviceClass::other_gpu, 4, {256, 9, 0, 64}},
    {DeviceClass::gpu_on_cpu, 4, {64, 5, 0, 16, 4096}},
    {DeviceClass::short_loops, 4, {256, 7}},
});
inline constexpr PolicyTable scan_table{"scan", 1, 16, scan_rows};
inline constexpr PolicyTable segmented_scan_table{"segmented_scan", 1, 16, segmented_scan_rows};

/// An upper bound on the size of a scan's partial, in values: the value, and for segments a flag.
constexpr std::size_t values_per_partial(bool is_segmented) { return is_segmented ? 2 : 1; }

inline Policy scan_policy(const Target& target, const DType& dtype, bool is_segmented) {
  Policy policy = (is_segmented ? segmented_scan_table : scan_table).scaled_policy(target, dtype.size());
  if (target.strategy == Strategy::cpu) return policy;
  policy = within_stack(policy, target.device, dtype.size());
  policy = within_local_memory(policy, target.device, dtype.size(), [&](const Policy& tried) {
    // The values, a partial and two words for each work-item, and the window.
    const std::size_t partial = values_per_partial(is_segmented) * dtype.size();
    return tried.tile_size() * dtype.size() +
           (tried.group_size + std::min(tried.group_size, tried.window) + 4) * partial +
           (is_segmented ? tried.group_size * 2 * sizeof(cl_uint) : 0);
  });
  constexpr std::size_t flags_in_a_word = 32;
  if (is_segmented) policy.items = std::min({policy.items, policy.group_size, flags_in_a_word});
  // An odd number, so that neighbouring work-items start their strips in different banks of local memory.
  policy.items = (policy.items - 1) | 1;
  return policy;
}

}  // namespace clsplice::detail
