#include "core/quirks.hpp"

#include <algorithm>
#include <array>

namespace clsplice::detail {
namespace {

struct Driver {
  std::string_view DriverMarks::*mark;
  std::string_view part;
};

// Not by the vendor's name, which PoCL and Rusticl also give for NVIDIA's cards.
constexpr Driver nvidia{&DriverMarks::extensions, "cl_nv_compiler_options"};
constexpr Driver pocl{&DriverMarks::platform, "Portable Computing Language"};
constexpr Driver pocl_before_4{&DriverMarks::device, "pthread-"};
constexpr Driver pocl_from_4{&DriverMarks::device, "cpu-"};
constexpr Driver intel_cpu{&DriverMarks::extensions, "cl_intel_vec_len_hint"};
constexpr Driver rusticl{&DriverMarks::platform, "rusticl"};
constexpr Driver llvmpipe{&DriverMarks::device, "llvmpipe"};
constexpr Driver oclgrind{&DriverMarks::platform, "Oclgrind"};

struct KnownQuirk {
  Driver driver;
  Quirk quirk;
  std::string_view reason;
};

using enum Quirk;

constexpr auto known_quirks = std::to_array<KnownQuirk>({
    {nvidia, takes_ptx, "NVIDIA has no sub-group functions, but takes inline PTX; its policies are tuned for that"},
    {nvidia, keeps_groups_running, "on NVIDIA a group that has started goes on, so a later one may wait for it"},
    {nvidia, starts_groups_in_order, "NVIDIA starts a grid's groups by their numbers, which CUB's scan relies on too"},
    {nvidia, has_atomic_volatiles, "PTX documents a volatile load or store of a word as a relaxed atomic one"},
    {nvidia, takes_huge_grids, "NVIDIA counts a grid in groups; ROCm, for one, refuses 2^32 work-items"},
    {nvidia, starts_work_unflushed, "NVIDIA starts a command when it is enqueued, so a flush only costs time"},
    {nvidia, understates_group_limits, "NVIDIA fits a kernel's registers to its group, and reports 256 whatever fits"},
    {nvidia, understates_argument_limits, "NVIDIA takes more than it reports, and gives an error where it cannot"},
    {nvidia, reads_pageable_memory_late, "NVIDIA ends a read into ordinary memory on a thread that wakes 0.1 ms late"},
    {nvidia, stages_on_one_thread, "NVIDIA moves ordinary memory at a fifth of the speed of pinned memory, or less"},
    {nvidia, has_dear_events, "on NVIDIA an event, or a query of one, costs microseconds"},
    {nvidia, fails_for_good, "on NVIDIA a command that fails as it runs takes all later ones of its context with it"},
    {nvidia, loses_compiler_at_exit, "the driver's compiler is destroyed before static objects that are older than it"},

    {pocl, starts_work_unflushed, "PoCL starts a command when it is enqueued"},
    {pocl, understates_argument_limits, "PoCL reports OpenCL's least limits, and enforces none"},
    {pocl, fails_racing_builds, "PoCL may fail a build, with no error in its log, while another process does the same"},
    {pocl, misplaces_barriers, "PoCL 3.1 adds a barrier to one arm of a branch that directly follows a barrier"},
    {pocl, compiles_at_launch, "PoCL submits a launch once nothing is in its way, then compiles it on its own thread"},
    {pocl, loses_compiler_at_exit, "the driver's compiler is destroyed before static objects that are older than it"},
    {pocl_from_4, miscompiles_small_sweeps, "PoCL 7.1 miscompiles Onesweep if each work-item of a group has a bin"},
    {pocl_from_4, miscompiles_uneven_loops, "PoCL 7.1 may give all work-items the same turns of a group scan's loop"},
    {pocl_from_4, miscompiles_ballots, "PoCL 7.1 ranks wrongly by a series of ballots between barriers"},
    {pocl_from_4, crashes_on_second_returns, "PoCL 7.1's compiler may crash on two returns before the first barrier"},
    {pocl_from_4, repeats_lone_work_items, "PoCL 7.1 may run code twice in a group of one that has a barrier"},
    {pocl_before_4, miscounts_kernel_users, "PoCL 3.1 aborts if a kernel's widest launch yet overlaps another"},

    {intel_cpu, loses_wakeups, "Intel's runtime may never wake threads that wait on out-of-order queues at once"},
    {intel_cpu, forgets_failed_events, "Intel's runtime skips only the commands that name a failed user event"},
    {intel_cpu, loses_compiler_at_exit, "Intel's compiler is destroyed before static objects that are older than it"},

    {rusticl, needs_all_binaries_built, "Rusticl 22 aborts if asked for the binaries of a partly built program"},
    {llvmpipe, understates_group_limits, "llvmpipe has no registers to run out of, and reports its vector width"},
    {llvmpipe, compiles_at_launch, "llvmpipe makes a kernel's machine code on the queue's thread"},
    {llvmpipe, loses_kernels_at_exit, "llvmpipe's launches use LLVM, which is destroyed before older static objects"},
    {llvmpipe, cuts_long_loops, "llvmpipe ends a work-item's loops after 65535 turns in all"},
    {llvmpipe, loses_values_after_loops, "llvmpipe 22 loses what a loop has loaded, if a neighbour goes on looping"},
    {llvmpipe, miscopies_narrow_structs, "llvmpipe 22 copies a struct wrongly unless it is aligned to 4 bytes"},
    {llvmpipe, miscompiles_narrow_members, "llvmpipe 22 may miscompile a scan of structs with members under 4 bytes"},

    {oclgrind, starts_work_unflushed, "Oclgrind works within a flush or a wait, so one behind an unset event hangs"},
    {oclgrind, works_only_when_awaited, "Oclgrind has no threads of its own, so polling a command never ends"},
});

}  // namespace

Quirks quirks_of(const DriverMarks& marks) {
  Quirks quirks;
  for (const auto& [driver, quirk, reason] : known_quirks) {
    if ((marks.*driver.mark).find(driver.part) != std::string_view::npos) quirks.add(quirk);
  }
  return quirks;
}

std::string_view reason_for(Quirk quirk) { return std::ranges::find(known_quirks, quirk, &KnownQuirk::quirk)->reason; }

}  // namespace clsplice::detail
