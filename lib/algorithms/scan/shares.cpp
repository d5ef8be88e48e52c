#include "algorithms/scan/shares.hpp"

namespace clsplice::detail {

void add_share_kernels(Recipe& recipe, bool is_part) {
  recipe.define("CLS_BATCH", recipe.policy.batch);
  recipe.add_kernels("scan/cpu.cl", {"lead", "rest"});
  if (is_part) recipe.add_kernels("scan/cpu_totals.cl", {"totals", "whole"});
}

void find_items_by_shares(const ScanLaunches& scan) {
  const Launcher& launch = scan.launch;
  const std::size_t tiles = launch.tiles();
  const std::size_t workers =
      launch.policy().groups(launch.size() / 2, launch.device());  // Two tiles are quicker in one launch.
  const std::size_t lead = scan.needs_last_item ? 0 : workers == 1 ? tiles : tiles / (workers + 1);
  const Array totals = lead < tiles ? scan.room_for_totals() : Array();
  launch("lead", workers, totals, lead);
  if (totals) launch("rest", workers, totals, lead);
}

std::size_t find_total_by_shares(const Launcher& launch, const Array& totals) {
  launch("totals", launch.groups(), totals);
  launch("whole", 1, totals, launch.tiles());
  return launch.tiles();
}

void finish_shares(const Launcher& launch, const Array& totals) { launch("rest", launch.groups(), totals, /*lead=*/0); }

}  // namespace clsplice::detail
