// What the library knows about particular drivers, and cannot ask them. A driver that has no entry is trusted with
// nothing beyond the specification.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace clsplice::detail {

/// The table in quirks.cpp says who has each, and why.
enum class Quirk {
  takes_ptx,
  keeps_groups_running,
  starts_groups_in_order,
  has_atomic_volatiles,
  takes_huge_grids,
  starts_work_unflushed,
  understates_group_limits,
  understates_argument_limits,
  reads_pageable_memory_late,
  stages_on_one_thread,
  loses_wakeups,
  forgets_failed_events,
  fails_racing_builds,
  misplaces_barriers,
  miscompiles_small_sweeps,
  miscompiles_uneven_loops,
  miscompiles_ballots,
  crashes_on_second_returns,
  repeats_lone_work_items,
  cuts_long_loops,
  loses_values_after_loops,
  miscopies_narrow_structs,
  miscompiles_narrow_members,
  needs_all_binaries_built,
  has_dear_events,
  fails_for_good,
  compiles_at_launch,
  miscounts_kernel_users,
  loses_compiler_at_exit,
  loses_kernels_at_exit,
  works_only_when_awaited,
};

class Quirks {
 public:
  Quirks() = default;
  Quirks(std::initializer_list<Quirk> quirks) {
    for (const Quirk quirk : quirks) add(quirk);
  }

  void add(Quirk quirk) { bits_ |= bit_of(quirk); }
  bool has(Quirk quirk) const { return (bits_ & bit_of(quirk)) != 0; }

 private:
  static std::uint64_t bit_of(Quirk quirk) { return std::uint64_t{1} << static_cast<unsigned>(quirk); }

  std::uint64_t bits_ = 0;
};

/// What tells one driver from another.
struct DriverMarks {
  std::string_view platform;
  std::string_view device;
  std::string_view extensions;
};

Quirks quirks_of(const DriverMarks& marks);

/// For a message about what the quirk rules out.
std::string_view reason_for(Quirk quirk);

}  // namespace clsplice::detail
