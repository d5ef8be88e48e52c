#include "algorithms/scan/methods.hpp"

#include "algorithms/scan/policy.hpp"
#include "primitives/blocks.hpp"

namespace clsplice::detail {

std::string_view to_string(ScanMethod method) {
  constexpr std::array names{"sequential", "shares", "tile totals", "look-back"};
  return names.at(static_cast<std::size_t>(method));
}

void add_scan_kernels(Recipe& recipe, ScanMethod method, bool is_part) {
  if (method == ScanMethod::sequential) {
    recipe.add_kernels("scan/sequential.cl", {"sequential"}, Policy());
    if (is_part) recipe.add_kernels("scan/sequential.cl", {"totals"}, Policy());
  } else if (method == ScanMethod::shares) {
    recipe.define("CLS_BATCH", recipe.policy.batch);
    recipe.add_kernels("scan/cpu.cl", {"lead", "rest"});
    if (is_part) recipe.add_kernels("scan/cpu_totals.cl", {"totals", "whole"});
  } else if (method == ScanMethod::tile_totals) {
    recipe.add_kernels("scan/three_pass.cl", {"totals", "spine", "tiles"});
  } else {
    add_tile_states(recipe);
    recipe.add_kernels("scan/single_pass.cl", {"tiles"});
    if (is_part) recipe.add_kernels("scan/totals.cl", {"totals", "spine"});
  }
  if (is_part) recipe.add_kernels("scan/part.cl", {"accumulate"}, Policy());
}

void ScanLaunches::find_items() const {
  const std::size_t tiles = launch.tiles();
  const auto room_for_totals = [&] { return launch.scratch(dtype, tiles * values_per_partial(is_segmented)); };
  if (method == ScanMethod::sequential) {
    launch("sequential", 1);
  } else if (method == ScanMethod::shares) {
    const std::size_t workers =
        launch.policy().groups(launch.size() / 2, launch.device());  // Two tiles are quicker in one launch.
    const std::size_t lead = needs_last_item ? 0 : workers == 1 ? tiles : tiles / (workers + 1);
    const Array totals = lead < tiles ? room_for_totals() : Array();
    launch("lead", workers, totals, lead);
    if (totals) launch("rest", workers, totals, lead);
  } else if (method == ScanMethod::tile_totals) {
    const Array totals = tiles > 1 ? room_for_totals() : Array();
    if (totals) find_total(totals);
    find_items_after(totals);
  } else {
    launch("tiles", launch.groups_for(tiles), launch.tile_states(tiles, dtype), tiles_ahead);
  }
}

std::size_t ScanLaunches::find_total(const Array& totals) const {
  if (method == ScanMethod::sequential) {
    launch("totals", 1, totals);
    return 0;
  }
  if (method == ScanMethod::shares) {
    launch("totals", launch.groups(), totals);
    launch("whole", 1, totals, launch.tiles());
    return launch.tiles();
  }
  launch("totals", launch.groups_for(launch.tiles()), totals);
  launch("spine", 1, totals);
  return launch.tiles() - 1;
}

void ScanLaunches::find_items_after(const Array& totals) const {
  if (method == ScanMethod::shares) return launch("rest", launch.groups(), totals, /*lead=*/0);
  if (method == ScanMethod::tile_totals) return launch("tiles", launch.groups_for(launch.tiles()), totals);
  find_items();
}

}  // namespace clsplice::detail
