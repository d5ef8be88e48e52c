// The methods of a top-k, and their tiles by the size of an entry.
#pragma once

#include <bit>

#include "primitives/policy_table.hpp"

namespace clsplice::detail {

/// A call takes the first that serves its segment size and its k. The three in the middle keep a shortlist.
enum class TopKMethod {
  counting,  ///< Several segments to a group.
  short_segments,
  small_k,
  large_k,
  digits,  ///< Serves all.
};

/// Where the segments are. Each has programs of its own.
enum class TopKLayout {
  batch,
  strided,  ///< Along an axis that is not the last.
  listed,   ///< As Segments whose sizes differ.
};

constexpr Policy top_k_row(std::size_t group_size, std::size_t items, std::size_t groups_per_unit, std::size_t capacity,
                           std::size_t digit_bits = 0, std::size_t longest = SIZE_MAX) {
  return {.group_size = group_size,
          .items = items,
          .groups_per_unit = groups_per_unit,
          .digit_bits = digit_bits,
          .capacity = capacity,
          .longest = longest};
}

inline constexpr auto top_k_counting_rows = std::to_array<PolicyRow>({
    {DeviceClass::nvidia, 8, {.group_size = 256, .longest = 64}},
    {DeviceClass::other_gpu, 8, {.group_size = 256, .longest = 64}},
    {DeviceClass::gpu_on_cpu, 8, {.group_size = 32, .longest = 8}},
    {DeviceClass::short_loops, 8, {.group_size = 64, .longest = 16}},
});
inline constexpr auto top_k_short_rows = std::to_array<PolicyRow>({
    {DeviceClass::nvidia, 8, top_k_row(32, 16, 0, 64, 0, 4096)},
    {DeviceClass::other_gpu, 8, top_k_row(64, 16, 0, 128, 0, 2048)},
});
inline constexpr auto top_k_small_rows = std::to_array<PolicyRow>({
    {DeviceClass::nvidia, 8, top_k_row(128, 32, 4, 512)},
    {DeviceClass::other_gpu, 8, top_k_row(256, 16, 4, 512)},
    {DeviceClass::gpu_on_cpu, 8, top_k_row(8, 6, 16, 16)},
    {DeviceClass::short_loops, 8, top_k_row(32, 4, 4096, 64)},
});
inline constexpr auto top_k_large_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 8, top_k_row(1, 16384, 4, 4096)},
    {DeviceClass::nvidia, 8, top_k_row(512, 16, 1, 4096)},
    {DeviceClass::other_gpu, 8, top_k_row(256, 16, 2, 2048)},
    {DeviceClass::gpu_on_cpu, 8, top_k_row(128, 5, 2, 512)},
    {DeviceClass::short_loops, 8, top_k_row(128, 4, 4096, 512)},
});
inline constexpr auto top_k_digits_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 8, top_k_row(1, 1, 4, 4096, 8)},
    {DeviceClass::nvidia, 8, top_k_row(512, 8, 4, 4096, 8)},
    {DeviceClass::other_gpu, 8, top_k_row(256, 8, 4, 2048, 8)},
    {DeviceClass::gpu_on_cpu, 8, top_k_row(32, 2, 2, 256, 4)},
    {DeviceClass::short_loops, 8, top_k_row(64, 2, 256, 256, 4)},
});
/// By TopKMethod. A `longest` is a power of two or SIZE_MAX.
inline constexpr std::array<PolicyTable, 5> top_k_tables{{{"top_k_counting", 8, 16, top_k_counting_rows},
                                                          {"top_k_short", 8, 16, top_k_short_rows},
                                                          {"top_k_small", 8, 16, top_k_small_rows},
                                                          {"top_k_large", 8, 16, top_k_large_rows},
                                                          {"top_k_digits", 8, 16, top_k_digits_rows}}};

inline Policy top_k_policy(const Target& target, TopKMethod method, std::size_t entry_size) {
  Policy policy = top_k_tables.at(static_cast<std::size_t>(method)).scaled_policy(target, entry_size);
  if (method == TopKMethod::counting) policy.longest = std::min(policy.longest, policy.group_size);
  if (policy.capacity == 0) return policy;
  while (policy.capacity * entry_size + local_bytes_for_driver > target.device.local_memory) policy.capacity /= 2;
  if (target.strategy == Strategy::cpu) {
    // A GPU sets aside the private arrays for every thread that it could run.
    if (!target.device.is_cpu) {
      policy.capacity = 256;
      policy.items = std::min(policy.items, policy.capacity);
    }
    return policy;
  }
  policy.group_size = std::min(policy.group_size, policy.capacity);
  policy.items = std::max<std::size_t>(policy.items, 2);
  policy.capacity = std::min(policy.capacity, policy.group_size * std::bit_floor(policy.items));
  return policy;
}

/// For a list of segments. There a CPU counts too, since a shortlist costs more than a short segment's keys do.
inline Policy listed_policy(const Target& target, TopKMethod method, std::size_t entry_size) {
  const bool counts_on_cpu = method == TopKMethod::counting && target.strategy == Strategy::cpu;
  return counts_on_cpu ? Policy{.longest = 16} : top_k_policy(target, method, entry_size);
}

}  // namespace clsplice::detail
