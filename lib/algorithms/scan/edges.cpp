#include "algorithms/scan/edges.hpp"

#include <algorithm>

#include "core/types.hpp"

namespace clsplice::detail {
namespace {

bool copies_tiles(const Target& target) { return target.strategy == Strategy::cpu; }

std::size_t saved_count(const Policy& policy, std::size_t size) {
  const std::size_t tiles = policy.tiles(size);
  return tiles > 1 ? tiles * std::min(2 * scan_edge, policy.tile_size()) : 0;
}

}  // namespace

void add_edges(Recipe& recipe, const Target& target, bool saves_edges) {
  recipe.define("CLS_EDGE", saves_edges ? scan_edge : 0);
  recipe.define("CLS_COPIES_TILES", saves_edges && copies_tiles(target));
  if (!saves_edges) return;
  recipe.add_kernels("scan/edges.cl", {"edges"});
  if (copies_tiles(target)) recipe.parameters.push_back({"long", "cls_copy_shift"});
}

std::size_t room_for_edges(const FittedProgram& program, std::size_t size) {
  const Policy& policy = program.policy;
  const std::size_t copies = copies_tiles(program.target) ? policy.groups(size, program.target.device) : 0;
  return saved_count(policy, size) + copies * std::min(policy.tile_size(), size);
}

void add_edge_arguments(KernelArguments& arguments, const Target& target) {
  if (copies_tiles(target)) arguments.push_back(KernelArgument::of(cl_long{0}));
}

void save_edges(const Launcher& launch) {
  const Policy& policy = launch.policy();
  const std::size_t count = saved_count(policy, launch.size());
  if (count == 0) return;
  const bool is_cpu = copies_tiles(launch.program().target);
  launch("edges",
         is_cpu ? policy.groups(count, launch.device()) : launch.groups_for(ceil_div(count, policy.group_size)));
}

}  // namespace clsplice::detail
