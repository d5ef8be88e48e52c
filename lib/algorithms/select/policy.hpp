// The selections' tiles. The columns are Policy's: group size, items, groups per unit, window and prefetch.
#pragma once

#include "algorithms/tunable.hpp"

namespace clsplice::detail {

inline constexpr auto select_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 32768, .groups_per_unit = 4}},
    {DeviceClass::nvidia, 1, {512, 32, 16, 64, 24576}},
    {DeviceClass::nvidia, 2, {256, 32, 16, 128, 24576}},
    {DeviceClass::nvidia, 4, {256, 32, 16, 128, 24576}},
    {DeviceClass::nvidia, 8, {256, 18, 16, 64, 12288}},
    {DeviceClass::nvidia, 16, {128, 16, 16, 96, 24576}},
    {DeviceClass::nvidia_portable, 4, {256, 32, 16, 96}},
    {DeviceClass::amd, 4, {256, 16, 16, 64}},
    {DeviceClass::intel_gpu, 4, {256, 12, 16, 64}},
    {DeviceClass::other_gpu, 4, {256, 10, 16, 64}},
    {DeviceClass::gpu_on_cpu, 4, {64, 5, 2, 16, 4096}},
    {DeviceClass::short_loops, 4, {256, 5, 512}},
});
inline constexpr PolicyTable select_table{"select", 1, 16, select_rows};

inline Policy select_policy(const Target& target, const DType& dtype) {
  Policy policy = select_table.scaled_policy(target, dtype.size());
  if (target.strategy == Strategy::cpu) return policy;
  policy = within_stack(policy, target.device, dtype.size());
  policy = within_local_memory(policy, target.device, dtype.size(), [&](const Policy& tried) {
    // Besides the elements: for each work-item its flags twice, a word with its count, a partial, and one in the
    // window.
    return tried.tile_size() * dtype.size() + tried.group_size * 4 * sizeof(cl_ulong);
  });
  policy.items = std::min(policy.items, policy.group_size);  // Each work-item takes one word of flags.
  return policy;
}

/// Runs have the same.
Knobs select_knobs(const Target& target);

}  // namespace clsplice::detail
