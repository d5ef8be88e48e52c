// The histograms' tiles. On a GPU, `capacity` is the words of a group's table, and `window` the most windows that are
// worth a reading of the input each. On a CPU, `items` is the least share, and `accumulators` the most copies of a bin.
#pragma once

#include "primitives/policy_table.hpp"

namespace clsplice::detail {

inline constexpr auto histogram_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 32768, .groups_per_unit = 2, .accumulators = 4}},
    {DeviceClass::nvidia, 4, {.group_size = 1024, .items = 16, .groups_per_unit = 8, .window = 12, .capacity = 12224}},
    {DeviceClass::other_gpu, 4, {.group_size = 256, .items = 8, .groups_per_unit = 16, .window = 4, .capacity = 4096}},
    {DeviceClass::gpu_on_cpu, 4, {.group_size = 64, .items = 4, .groups_per_unit = 4, .window = 3, .capacity = 1024}},
    {DeviceClass::short_loops,
     4,
     {.group_size = 256, .items = 4, .groups_per_unit = 512, .window = 3, .capacity = 4096}},
});
inline constexpr PolicyTable histogram_table{"histogram", 4, 4, histogram_rows};

/// `held_size` is that of what a work-item holds for each index.
inline Policy histogram_policy(const Target& target, std::size_t held_size = sizeof(cl_uint)) {
  Policy policy = histogram_table.scaled_policy(target, held_size);
  policy.capacity = std::min(policy.capacity, (target.device.local_memory - local_bytes_for_driver) / sizeof(cl_uint));
  return policy;
}

}  // namespace clsplice::detail
