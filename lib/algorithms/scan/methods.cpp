#include "algorithms/scan/methods.hpp"

#include "core/types.hpp"
#include "primitives/tiles.hpp"

namespace clsplice::detail {
namespace {

/// Room for one partial result a tile.
cl_mem allocate_totals(const ScanLaunch& scan) {
  return scan.submission.scratch(scan.dtype, scan.tiles() * values_per_partial(scan.is_segmented));
}

void add_sequential(Recipe& recipe, const Target& /*target*/, const Policy& /*shape*/) {
  recipe.templates.emplace_back("common/scan_sequential.cl");
  recipe.stages.push_back({"sequential", 1});
}

void launch_sequential(const ScanLaunch& scan) { scan.run("sequential", 1); }

void add_sequential_total(Recipe& recipe, const Policy& /*shape*/) { recipe.add_stages({"totals"}, 1); }

std::size_t launch_sequential_total(const ScanLaunch& scan, cl_mem totals) {
  scan.run("totals", 1, totals);
  return 0;
}

void add_shares(Recipe& recipe, const Target& /*target*/, const Policy& /*shape*/) {
  recipe.templates.emplace_back("cpu/scan.cl");
  recipe.add_stages({"lead", "rest"}, 1);
}

void launch_shares(const ScanLaunch& scan) {
  const std::size_t blocks = scan.tiles();
  const std::size_t workers = scan.shape.groups(scan.size / 2, scan.device);  // Two blocks are quicker in one launch.
  std::size_t lead = workers == 1 ? blocks : blocks / (workers + 1);
  if (scan.needs_last_item) lead = 0;
  cl_mem totals = lead == blocks ? nullptr : allocate_totals(scan);
  scan.run("lead", workers, totals, static_cast<cl_long>(lead));
  if (lead < blocks) scan.run("rest", workers, totals, static_cast<cl_long>(lead));
}

void add_block_totals(Recipe& recipe, const Policy& /*shape*/) {
  recipe.add_templates({"cpu/scan_totals.cl"});
  recipe.add_stages({"totals", "whole"}, 1);
}

std::size_t launch_block_totals(const ScanLaunch& scan, cl_mem totals) {
  scan.run("totals", scan.shape.groups(scan.size, scan.device), totals);
  scan.run("whole", 1, totals, cl_ulong{scan.tiles()});
  return scan.tiles();
}

void launch_blocks(const ScanLaunch& scan, cl_mem totals) {
  scan.run("rest", scan.shape.groups(scan.size, scan.device), totals, cl_long{0});
}

void add_spine(Recipe& recipe, const Policy& shape) {
  recipe.add_templates({"gpu/scan_totals.cl"});
  recipe.add_stages({"totals", "spine"}, shape.group_size);
}

std::size_t launch_spine(const ScanLaunch& scan, cl_mem totals) {
  scan.run("totals", scan.tiles(), totals);
  scan.run("spine", 1, totals);
  return scan.tiles() - 1;
}

void launch_tiles(const ScanLaunch& scan, cl_mem totals) { scan.run("tiles", scan.tiles(), totals); }

void add_nothing(Recipe& /*recipe*/, const Policy& /*shape*/) {}

void add_tile_totals(Recipe& recipe, const Target& target, const Policy& shape) {
  add_group_code(recipe, target, shape);
  recipe.add_templates({"gpu/scan_tile.cl", "gpu/scan_tile_totals.cl"});
  recipe.add_stages({"tiles"}, shape.group_size);
  add_spine(recipe, shape);
}

void launch_tile_totals(const ScanLaunch& scan) {
  cl_mem totals = scan.tiles() > 1 ? allocate_totals(scan) : nullptr;
  if (totals != nullptr) launch_spine(scan, totals);
  launch_tiles(scan, totals);
}

void add_look_back(Recipe& recipe, const Target& target, const Policy& shape) {
  add_look_back_code(recipe, target, shape);
  recipe.add_templates({"gpu/scan_tile.cl", "gpu/scan_look_back.cl"});
  recipe.stages.push_back({"tiles", shape.group_size});
}

void launch_look_back(const ScanLaunch& scan) {
  const Slate slate = prepare_slate(scan.submission, scan.program, scan.tiles(), scan.dtype);
  scan.run("tiles", scan.tiles(), slate.words, slate.stamp, scan.shape.tiles_ahead(scan.stream_bytes, scan.device));
}

}  // namespace

std::size_t ScanLaunch::tiles() const { return ceil_div(size, shape.tile_size()); }

std::size_t most_direct_scratch(const Target& target, const DType& dtype, std::size_t size) {
  const std::size_t tiles = ceil_div(size, scan_policy(target, dtype, /*is_segmented=*/false).tile_size());
  return slate_words(tiles, dtype) * sizeof(cl_ulong);  // Look-back needs the most.
}

constexpr ScanMethod sequential_scan{"sequential", add_sequential, launch_sequential, add_sequential_total,
                                     launch_sequential_total};
constexpr ScanMethod shares_scan{"shares",         add_shares,          launch_shares,
                                 add_block_totals, launch_block_totals, launch_blocks};
constexpr ScanMethod tile_totals_scan{"tile totals", add_tile_totals, launch_tile_totals,
                                      add_nothing,   launch_spine,    launch_tiles};
constexpr ScanMethod look_back_scan{"look-back", add_look_back, launch_look_back, add_spine, launch_spine};

}  // namespace clsplice::detail
