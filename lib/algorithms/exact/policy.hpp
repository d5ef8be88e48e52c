// The exact sum's tiles. `items` is a GPU's batch, `accumulators` the copies in its table, `batch` the lanes of a band,
// and `longest` the terms that a digit takes before it carries.
#pragma once

#include "algorithms/segments/policy.hpp"

namespace clsplice::detail {

/// That may be posted to one sum.
inline constexpr std::size_t most_exact_parts = std::size_t{1} << 15;
inline constexpr std::size_t most_exact_load = std::size_t{1} << 20;

constexpr Policy exact_tiles(std::size_t group_size, std::size_t items, std::size_t groups_per_unit, std::size_t copies,
                             std::size_t load = most_exact_load) {
  return {.group_size = group_size,
          .items = items,
          .groups_per_unit = groups_per_unit,
          .accumulators = copies,
          .batch = 1,
          .longest = load};
}

inline constexpr auto exact_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 4, .batch = 16, .longest = most_exact_load}},
    {DeviceClass::nvidia, 4, exact_tiles(128, 32, 16, 32)},
    {DeviceClass::nvidia, 8, exact_tiles(256, 12, 8, 32)},
    {DeviceClass::other_gpu, 4, exact_tiles(256, 16, 16, 32)},
    {DeviceClass::gpu_on_cpu, 4, exact_tiles(32, 4, 8, 4, 2048)},
    {DeviceClass::short_loops, 4, exact_tiles(64, 4, 1024, 2)},
});
inline constexpr PolicyTable exact_table{"exact", 4, 8, exact_rows};

/// `term_size` is that of a term's factors together.
inline Policy exact_policy(const Target& target, std::size_t term_size, std::size_t digits) {
  Policy policy = exact_table.scaled_policy(target, std::max(term_size, sizeof(cl_int)));
  const std::size_t units = most_groups({.groups_per_unit = 1}, target);
  policy.groups_per_unit =
      std::min(policy.groups_per_unit, most_exact_parts / std::max<std::size_t>(units, target.device.compute_units));
  // A larger table would cost more in groups that fit, and in clearing, than its copies save.
  const std::size_t sum_bytes = digits * sizeof(cl_long);
  const std::size_t table_bytes = std::min<std::size_t>(target.device.local_memory / 2, 18 << 10);
  policy.accumulators =
      std::max<std::size_t>(std::bit_floor(std::min(policy.accumulators, table_bytes / sum_bytes)), 1);
  if (target.strategy == Strategy::cpu) return policy;
  return within_local_memory(
      within_stack(policy, target.device, sum_bytes), target.device, term_size, [&](const Policy& tried) {
        return tried.group_size == 1 ? 0 : (tried.accumulators + 1) * sum_bytes + tried.group_size * sizeof(cl_long);
      });
}

}  // namespace clsplice::detail
