// The reduction's tiles.
#pragma once

#include <bit>

#include "primitives/policy_table.hpp"

namespace clsplice::detail {

inline constexpr auto reduce_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 16, .accumulators = 64}},
    {DeviceClass::nvidia, 4, {512, 8, 48}},
    {DeviceClass::nvidia, 16, {512, 4, 32}},
    {DeviceClass::other_gpu, 4, {256, 8, 16}},
    {DeviceClass::gpu_on_cpu, 4, {64, 4, 8}},
    {DeviceClass::short_loops, 4, {256, 4, 256}},
});
inline constexpr PolicyTable reduce_table{"reduce", 4, 16, reduce_rows};

inline Policy reduce_policy(const Target& target, const DType& dtype, std::size_t element_size) {
  // A total of up to eight bytes is small beside the loads in flight.
  const bool is_wide = dtype.size() > sizeof(cl_long);
  Policy policy = reduce_table.scaled_policy(target, is_wide ? std::max(element_size, dtype.size()) : element_size);
  if (target.strategy == Strategy::cpu) {
    policy.accumulators = std::bit_floor(scaled(policy.accumulators, sizeof(cl_int), dtype.size()));
    return policy;
  }
  return within_local_memory(within_stack(policy, target.device, dtype.size()), target.device, dtype.size(),
                             [&](const Policy& tried) { return tried.group_size * dtype.size(); });
}

/// For a GPU. Snippets with loops run one after another, so a long tile would only leave work-items idle.
inline Policy with_loops(Policy policy) {
  policy.items = std::min<std::size_t>(policy.items, 2);
  policy.group_size = std::min<std::size_t>(policy.group_size, 256);
  return policy;
}

}  // namespace clsplice::detail
