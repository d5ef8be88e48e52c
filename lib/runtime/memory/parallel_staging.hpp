// Long transfers from and to ordinary memory, for a driver that `stages_on_one_thread`. One core cannot copy as fast as
// the bus carries, so several do, each through two pieces of pinned memory.
#pragma once

#include "runtime/launch/command_list.hpp"

namespace clsplice::detail {

inline constexpr std::size_t staged_piece_bytes = std::size_t{2} << 20;
inline constexpr std::size_t least_staged_bytes = 4 * staged_piece_bytes;

bool is_worth_staging(const CommandList& commands, const Array& array);

/// Reads or writes all of the array, as one call on the list's queue, and waits for that. The list is empty.
void stage_in_parallel(CommandList& commands, const Array& array, Access access, void* host);

}  // namespace clsplice::detail
