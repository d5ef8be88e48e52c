// How a kernel divides its work: the numbers that are tuned, as data apart from the algorithms.
#pragma once

#include <algorithm>
#include <map>

#include "core/device_facts.hpp"
#include "core/types.hpp"

namespace clsplice::detail {

/// Each kernel uses the first two, and those others that apply. Under the `cpu` strategy a group is one work-item.
struct Policy {
  std::size_t group_size = 1;         ///< A power of two; for a radix sort, any multiple of 32 too.
  std::size_t items = 1;              ///< Elements for each work-item of a tile.
  std::size_t groups_per_unit = 0;    ///< The most groups to launch for each compute unit; 0 for one to each tile.
  std::size_t window = 1;             ///< The earlier tiles that look-back watches at once.
  std::size_t prefetch_per_unit = 0;  ///< The bytes that look-back fetches ahead, for each compute unit.
  std::size_t digit_bits = 0;
  std::size_t accumulators = 0;  ///< The independent totals of a CPU's reduction.
  std::size_t batch = 0;         ///< The elements that a CPU's scan reads at once.
  std::size_t steps = 0;         ///< Of a bitonic network, that a work-item takes in registers.
  std::size_t unroll = 1;        ///< Of a fill's loop of stores.
  std::size_t capacity = 0;      ///< The entries that a top-k's group holds; a power of two, from group_size to a tile.
  std::size_t longest = 0;       ///< The most elements for one launch, or of a segment that the kernel serves.

  friend auto operator<=>(const Policy&, const Policy&) = default;  // NOLINT(modernize-use-nullptr)
  std::size_t tile_size() const { return group_size * items; }
  std::size_t tiles(std::size_t count) const { return ceil_div(count, tile_size()); }
  /// At least one.
  std::size_t groups(std::size_t count, const DeviceFacts& device) const {
    return std::clamp<std::size_t>(tiles(count), 1,
                                   groups_per_unit == 0 ? SIZE_MAX : groups_per_unit * device.compute_units);
  }
  /// How far ahead a tile prefetches, if that is `bytes_per_index` for each of its indices.
  std::size_t tiles_ahead(std::size_t bytes_per_index, const DeviceFacts& device) const {
    return bytes_per_index == 0 ? 0 : ceil_div(prefetch_per_unit * device.compute_units, bytes_per_index * tile_size());
  }
};

/// What a tuning file holds, by a table's name and a size of element. It overrides the built-in tables.
struct Tuning {
  std::map<std::pair<std::string_view, std::size_t>, Policy> policies{};
};

}  // namespace clsplice::detail
