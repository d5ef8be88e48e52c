// The programs of `division.hpp`.
#include "algorithms/segments/division.hpp"
#include "algorithms/segments/policy.hpp"
#include "core/types.hpp"
#include "primitives/blocks.hpp"

namespace clsplice::detail {
namespace {

/// Returns whether a group is one work-item.
bool prepare_divided(Recipe& recipe, const Target& target, const DividedKernels& kernels) {
  const std::size_t held_size = kernels.dtype != nullptr ? kernels.dtype->size() : 0;
  recipe.runs_if_empty = true;
  if (kernels.dtype != nullptr) {
    require_scannable(target.device, *kernels.dtype, kernels.way == Way::walk);
    recipe.define("cls_rounds", may_round(*kernels.dtype));
    recipe.define("cls_flag", word_type(std::max(kernels.dtype->alignment(), sizeof(cl_uint))));
  }
  if (kernels.way == Way::lines) {
    const std::size_t size = std::max(kernels.element_size, held_size);
    recipe.set_policy(target,
                      kernels.is_serial ? Policy{.groups_per_unit = 1, .batch = 1} : lines_policy(target, size));
    recipe.define("CLS_LANES", recipe.policy.batch);
    return kernels.is_serial;
  }
  recipe.set_policy(target, kernels.is_serial ? Policy() : walk_policy(target, kernels.element_size, held_size));
  add_cuts(recipe);
  recipe.define("CLS_COUNT", "ulong");
  recipe.define("CLS_WINDOW", recipe.policy.window);
  recipe.define("CLS_MOST_SLOTS", recipe.policy.longest);
  recipe.define("CLS_ACCUMULATORS", recipe.policy.accumulators);
  return kernels.is_serial || target.strategy == Strategy::cpu;
}

void add_visit(Recipe& recipe, Way way, bool is_alone) {
  const char* walked = is_alone ? "segments/serial_map.cl" : "segments/map.cl";
  recipe.add_kernels(way == Way::lines ? "segments/lines_map.cl" : walked, {"visit"});
}

void add_carries(Recipe& recipe, bool scans) {
  recipe.define("CLS_SCANS", scans);
  recipe.add_kernels("segments/carries.cl", {"carry"});
}

}  // namespace

void add_divided_map(Recipe& recipe, const Target& target, const DividedKernels& kernels) {
  add_visit(recipe, kernels.way, prepare_divided(recipe, target, kernels));
  if (kernels.way != Way::walk || target.strategy != Strategy::gpu_single_pass) return;
  add_tile_states(recipe);
  recipe.add_kernels("segments/map_single_pass.cl", {"plan_and_visit"});
}

void add_divided_reduction(Recipe& recipe, const Target& target, const DividedKernels& kernels) {
  const bool is_alone = prepare_divided(recipe, target, kernels);
  recipe.templates.emplace_back("segments/reduced.cl");
  if (kernels.way == Way::lines) return recipe.add_kernels("segments/lines_reduce.cl", {"lines"});
  recipe.add_kernels(is_alone ? "segments/serial_reduce.cl" : "segments/reduce.cl", {"segments"});
  add_carries(recipe, /*scans=*/false);
}

void add_divided_scan(Recipe& recipe, const Target& target, const DividedKernels& kernels, bool is_staged) {
  const bool is_alone = prepare_divided(recipe, target, kernels);
  recipe.define("CLS_STAGED", is_staged);
  recipe.templates.emplace_back("segments/scanned.cl");
  if (kernels.way == Way::lines) {
    recipe.add_kernels("segments/lines_scan.cl", {"lines", "scan_lines"});
  } else {
    recipe.add_kernels(is_alone ? "segments/serial_scan.cl" : "segments/scan.cl", {"segments"});
    add_carries(recipe, /*scans=*/true);
  }
  if (is_staged) add_visit(recipe, kernels.way, is_alone);
}

}  // namespace clsplice::detail
