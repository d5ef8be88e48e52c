#include "algorithms/scan/methods.hpp"

#include "algorithms/scan/policy.hpp"
#include "algorithms/scan/shares.hpp"
#include "primitives/look_back.hpp"

namespace clsplice::detail {

std::string_view to_string(ScanMethod method) {
  constexpr std::array names{"sequential", "shares", "relay", "tile totals", "look-back"};
  return names.at(static_cast<std::size_t>(method));
}

void add_scan_kernels(Recipe& recipe, const Target& target, ScanMethod method, bool is_part) {
  // Another call of the same scan may look back there, and floats must get the same bits either way.
  recipe.define("CLS_CHAINS_TOTALS", looks_back(target, /*may_read_twice=*/true) && !is_part ? "cls_rounds" : "0");
  if (method == ScanMethod::sequential) {
    recipe.add_kernels("scan/sequential.cl", {"sequential"}, Policy());
    if (is_part) recipe.add_kernels("scan/sequential.cl", {"totals"}, Policy());
  } else if (method == ScanMethod::shares) {
    add_share_kernels(recipe, is_part);
  } else if (method == ScanMethod::relay) {
    add_relay_kernels(recipe);
  } else if (method == ScanMethod::tile_totals) {
    recipe.add_kernels("scan/three_pass.cl", {"totals", "spine", "tiles"});
  } else {
    add_look_back(recipe, target);
    recipe.add_kernels("scan/single_pass.cl", {"tiles"});
    if (is_part) recipe.add_kernels("scan/totals.cl", {"totals", "spine"});
  }
  if (is_part) recipe.add_kernels("scan/part.cl", {"accumulate"}, Policy());
}

Array ScanLaunches::room_for_totals() const {
  return launch.scratch(dtype, launch.tiles() * values_per_partial(is_segmented));
}

void ScanLaunches::find_items() const {
  const std::size_t tiles = launch.tiles();
  if (method == ScanMethod::sequential) {
    launch("sequential", 1);
  } else if (method == ScanMethod::shares) {
    find_items_by_shares(*this);
  } else if (method == ScanMethod::relay) {
    find_items_by_relay(*this);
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
  if (method == ScanMethod::shares) return find_total_by_shares(launch, totals);
  launch("totals", launch.groups_for(launch.tiles()), totals);
  launch("spine", 1, totals);
  return launch.tiles() - 1;
}

void ScanLaunches::prepare(const Array& totals) const {
  if (method == ScanMethod::shares) prepare_shares(launch, totals);
  if (method == ScanMethod::tile_totals) find_total(totals);
}

void ScanLaunches::find_items_after(const Array& totals) const {
  if (method == ScanMethod::shares) return finish_shares(launch, totals);
  if (method == ScanMethod::tile_totals) return launch("tiles", launch.groups_for(launch.tiles()), totals);
  find_items();
}

}  // namespace clsplice::detail
