// The radix sort's tiles. The columns are Policy's: group size, items, groups per unit, window, prefetch, digit bits.
#pragma once

#include "primitives/policy_table.hpp"

namespace clsplice::detail {

// With an even number of items, a sort of consecutive numbers would send a whole warp to one bank of local memory.
inline constexpr auto sort_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 1, .digit_bits = 11}},
    {DeviceClass::nvidia, 1, {256, 35, 8, 4, 12288, 8}},
    {DeviceClass::nvidia, 2, {256, 31, 12, 4, 12288, 8}},
    {DeviceClass::nvidia, 4, {256, 35, 12, 4, 12288, 8}},
    {DeviceClass::nvidia, 8, {256, 31, 12, 4, 12288, 8}},
    {DeviceClass::amd, 4, {256, 17, 8, 2, 0, 8}},
    {DeviceClass::other_gpu, 4, {256, 15, 8, 2, 0, 8}},
    {DeviceClass::gpu_on_cpu, 4, {64, 3, 2, 2, 4096, 5}},
    {DeviceClass::short_loops, 4, {128, 5, 1024, 1, 0, 6}},
});
inline constexpr auto sort_pairs_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 1, .digit_bits = 11}},
    {DeviceClass::nvidia, 4, {256, 35, 12, 2, 12288, 8}},
    {DeviceClass::nvidia, 8, {256, 21, 12, 2, 12288, 8}},
    {DeviceClass::nvidia, 16, {256, 25, 12, 2, 12288, 8}},
    {DeviceClass::amd, 4, {256, 17, 8, 2, 0, 8}},
    {DeviceClass::other_gpu, 4, {256, 15, 8, 2, 0, 8}},
    {DeviceClass::gpu_on_cpu, 4, {64, 3, 2, 2, 4096, 5}},
    {DeviceClass::short_loops, 4, {128, 5, 1024, 1, 0, 6}},
});
// For a sort in one launch. Its items are the keys that a group places.
inline constexpr auto sort_few_rows = std::to_array<PolicyRow>({
    {DeviceClass::nvidia, 4, {.group_size = 512, .items = 32, .longest = 8192}},
    {DeviceClass::other_gpu, 4, {.group_size = 256, .items = 32, .longest = 4096}},
    {DeviceClass::gpu_on_cpu, 4, {.group_size = 16, .items = 4, .longest = 40}},
    {DeviceClass::short_loops, 4, {.group_size = 64, .items = 8, .longest = 256}},
});
inline constexpr PolicyTable sort_table{"sort", 1, 8, sort_rows};
inline constexpr PolicyTable sort_pairs_table{"sort_pairs", 1, 16, sort_pairs_rows};
inline constexpr PolicyTable sort_few_table{"sort_few", 4, 8, sort_few_rows};

constexpr std::size_t bins_of(const Policy& policy) { return std::size_t{1} << policy.digit_bits; }

/// Whether a GPU's radix pass keeps payloads of this size out of local memory.
constexpr bool is_gathered(std::size_t payload_size) { return payload_size > sizeof(cl_ulong); }

/// `payload_size` may be 0. So may `most_digit_bits`, for no limit. Its `longest` is Onesweep's portion.
Policy radix_policy(const Target& target, std::size_t key_size, std::size_t payload_size, std::size_t count_size,
                    std::size_t most_digit_bits);
Policy few_keys_policy(const Target& target, std::size_t key_size);

}  // namespace clsplice::detail
