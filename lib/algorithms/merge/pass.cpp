#include "algorithms/merge/pass.hpp"

#include "primitives/blocks.hpp"

namespace clsplice::detail {

void add_cuts(Recipe& recipe, std::string_view path) {
  // A search is a chain of scattered loads, so small groups spread those over more compute units.
  const Policy policy{.group_size = std::min<std::size_t>(recipe.policy.group_size, 64)};
  recipe.define("CLS_CUT_GROUP_SIZE", policy.group_size);
  recipe.add_kernels(path, {"cut"}, policy);
}

Array launch_cuts(const Launcher& launch, std::size_t for_each_tile) {
  const std::size_t count = for_each_tile * launch.tiles();
  if (count == 1) return {};
  Array cuts = launch.scratch(dtype_of<cl_long>(), count);
  const std::size_t groups = launch.program().policy_of("cut").tiles(count);
  launch("cut", launch.groups_for(groups), cuts);
  return cuts;
}

void add_pass(Recipe& recipe, const Target& target) {
  recipe.templates.emplace_back(target.strategy == Strategy::cpu ? "merge/tile_cpu.cl" : "merge/tile_gpu.cl");
  add_tile_states(recipe);
  add_cuts(recipe, "merge/pass.cl");
  recipe.add_kernels("merge/pass.cl", {"tiles", "restore"});
}

void launch_pass(const Launcher& launch, const KeysAndValues& to, const Alarm& alarm) {
  const Array cuts = launch_cuts(launch);
  launch("tiles", launch.groups_for(launch.tiles()), to.keys, to.values, cuts, alarm);
}

void launch_restore(const Launcher& launch, const KeysAndValues& to, const Alarm& alarm) {
  launch("restore", launch.groups(), to.keys, to.values, alarm);
}

}  // namespace clsplice::detail
