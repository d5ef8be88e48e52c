// The packs of a sort's short segments, by the size of an entry. Long segments take the radix sort's tiles.
#pragma once

#include "primitives/policy_table.hpp"

namespace clsplice::detail {

inline constexpr auto sort_packs_rows = std::to_array<PolicyRow>({
    {DeviceClass::cpu, 4, {.items = 16384, .groups_per_unit = 4}},
    {DeviceClass::nvidia, 4, {256, 32, 32}},
    {DeviceClass::other_gpu, 4, {256, 16, 16}},
    {DeviceClass::gpu_on_cpu, 4, {16, 4, 2}},
    {DeviceClass::short_loops, 4, {64, 4, 4096}},
});
inline constexpr PolicyTable sort_packs_table{"sort_packs", 4, 16, sort_packs_rows};

/// Its tile is a pack, and a power of two.
Policy pack_policy(const Target& target, std::size_t entry_size);

}  // namespace clsplice::detail
