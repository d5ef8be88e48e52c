// The ways to get a scan's items: each has its kernels and its launches. There is always at least one element.
#pragma once

#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

enum class ScanMethod { sequential, shares, relay, tile_totals, look_back };

std::string_view to_string(ScanMethod method);

void add_scan_kernels(Recipe& recipe, const Target& target, ScanMethod method, bool is_part);

struct ScanLaunches {
  Launcher launch;
  ScanMethod method;
  const DType& dtype;
  bool is_segmented;
  bool needs_last_item;
  std::size_t tiles_ahead;

  /// Scratch memory for a partial for each tile.
  Array room_for_totals() const;

  /// A whole scan.
  void find_items() const;

  // A part of a longer scan takes two steps, since the later parts need its total before it can know its own items.

  /// `totals` has room for a partial for each tile and one more. Returns the index of that of all elements.
  std::size_t find_total(const Array& totals) const;
  /// In its place, for a part whose total nobody needs: only what the second step goes on from, if anything.
  void prepare(const Array& totals) const;
  void find_items_after(const Array& totals) const;
};

}  // namespace clsplice::detail
