#include "algorithms/scan/shares.hpp"

#include "primitives/blocks.hpp"

namespace clsplice::detail {
namespace {

/// Two tiles are quicker in one launch.
std::size_t workers_of(const Launcher& launch) { return launch.policy().groups(launch.size() / 2, launch.device()); }

}  // namespace

void add_share_kernels(Recipe& recipe, bool is_part) {
  recipe.define("CLS_BATCH", recipe.policy.batch);
  recipe.add_kernels("scan/cpu.cl", {"lead", "rest"});
  if (is_part) recipe.add_kernels("scan/cpu_totals.cl", {"totals", "whole"});
}

void find_items_by_shares(const ScanLaunches& scan) {
  const Launcher& launch = scan.launch;
  const std::size_t tiles = launch.tiles();
  const std::size_t workers = workers_of(launch);
  const std::size_t lead = scan.needs_last_item ? 0 : workers == 1 ? tiles : tiles / (workers + 1);
  const Array totals = lead < tiles ? scan.room_for_totals() : Array();
  launch("lead", workers, totals, lead);
  if (totals) launch("rest", workers, totals, lead);
}

std::size_t find_total_by_shares(const Launcher& launch, const Array& totals) {
  launch("totals", launch.groups(), totals, /*spares_last_share=*/false);
  launch("whole", 1, totals, launch.tiles());
  return launch.tiles();
}

void prepare_shares(const Launcher& launch, const Array& totals) {
  if (launch.groups() > 1) launch("totals", launch.groups(), totals, /*spares_last_share=*/true);
}

void finish_shares(const Launcher& launch, const Array& totals) { launch("rest", launch.groups(), totals, /*lead=*/0); }

/// A relay visits most tiles twice, where shares spare two of every p + 1 on p cores. Only many cores outrun the memory
/// so far that reading it once counts for more.
bool suits_relay(const DeviceFacts& device, const DType& dtype) {
  return device.compute_units >= 8 && posts_on_cpu(device, dtype);
}

void add_relay_kernels(Recipe& recipe) {
  recipe.define("CLS_BATCH", recipe.policy.batch);
  add_tile_states(recipe);
  recipe.add_kernels("scan/cpu_relay.cl", {"relay", "left"});
}

void find_items_by_relay(const ScanLaunches& scan) {
  const Launcher& launch = scan.launch;
  const std::size_t workers = workers_of(launch);
  if (workers == 1) return launch("relay", 1, launch.tile_states(1, scan.dtype), Array(), Array());
  const Array totals = scan.room_for_totals();
  const Array is_left = launch.scratch(dtype_of<cl_uchar>(), launch.tiles());
  launch("relay", workers, launch.tile_states(launch.tiles(), scan.dtype), totals, is_left);
  launch("left", workers, totals, is_left);
}

}  // namespace clsplice::detail
