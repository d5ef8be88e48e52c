// The host's half of `merge/pass.cl`, which `merge` and the merge sort share.
#pragma once

#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

/// Keys with their values, which may be null.
struct KeysAndValues {
  Array keys{};
  Array values{};
};

/// The kernel `cut` of that template. It comes after the recipe's policy.
void add_cuts(Recipe& recipe, std::string_view path);
/// Returns that many cuts for each of the launcher's tiles. A single cut is at 0, so for that it returns null.
Array launch_cuts(const Launcher& launch, std::size_t for_each_tile = 1);

/// It comes after the recipe's policy, and the template that tells which runs there are.
void add_pass(Recipe& recipe, const Target& target);

/// All launches of a call share one.
using Alarm = std::array<KernelArgument, 2>;
inline Alarm make_alarm(const Launcher& launch) { return launch.tile_states(2, dtype_of<cl_uint>()); }

/// `to` begins its buffers.
void launch_pass(const Launcher& launch, const KeysAndValues& to, const Alarm& alarm);
/// Ends a call. The launcher has its input.
void launch_restore(const Launcher& launch, const KeysAndValues& to, const Alarm& alarm);

}  // namespace clsplice::detail
