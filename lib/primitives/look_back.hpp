// Where the tiles of one launch may look back at earlier ones, and what `block/look_back*.cl` then need.
#pragma once

#include "codegen/analysis/effects.hpp"
#include "primitives/blocks.hpp"

namespace clsplice::detail {

/// Whether running the snippets again, even at the same time, could not be seen. From OpenCL C 2.0 on, a preamble may
/// have variables, which the effects do not follow.
inline bool are_repeatable(const UserCode& code, const Effects& effects) {
  return !effects.may_print && !code.options.mentions("-cl-std") &&
         std::ranges::none_of(effects.arrays, &ArrayUse::may_write);
}

/// Whether look-back on this target waits only for a while, and then reads a late tile itself. That takes nothing but
/// atomics on single words, whose order does not matter.
inline bool falls_back(const Target& target) {
  return target.strategy == Strategy::gpu_portable && target.device.has_long_atomics &&
         !target.device.has(Quirk::cuts_long_loops);
}

/// `may_read_twice`: the snippets that read a tile are repeatable, and the launch writes nothing that they read.
inline bool looks_back(const Target& target, bool may_read_twice) {
  return target.strategy == Strategy::gpu_single_pass || (falls_back(target) && may_read_twice);
}

/// It comes after the recipe's policy.
inline void add_look_back(Recipe& recipe, const Target& target) {
  add_tile_states(recipe);
  recipe.define("CLS_WINDOW", std::min(recipe.policy.window, recipe.policy.group_size));
  recipe.define("CLS_FALLS_BACK", falls_back(target));
  if (!falls_back(target) || target.stalls.period == 0) return;
  recipe.define("CLS_STALL_PERIOD", target.stalls.period);
  recipe.define("CLS_STALLS_BEFORE_TOTAL", fmt::format("{}UL", target.stalls.before_total));
  recipe.define("CLS_STALLS_BEFORE_LAST", fmt::format("{}UL", target.stalls.before_last));
}

}  // namespace clsplice::detail
