// The shapes of the kernels, as data apart from the algorithms.
#pragma once

#include <cstddef>

#include "clsplice/dtype.hpp"
#include "codegen/prelude.hpp"
#include "core/device_facts.hpp"

namespace clsplice::detail {

/// How a kernel divides its indices. Under the `cpu` strategy a group is one work-item, and a tile is its block.
struct Shape {
  std::size_t group_size = 1;         ///< A power of two.
  std::size_t items = 1;              ///< Elements for each work-item of a tile.
  std::size_t groups_per_unit = 0;    ///< The most groups to launch for each compute unit; 0 for one to each tile.
  std::size_t unroll = 1;             ///< `cpu` only: the elements that one turn of the inner loop handles.
  std::size_t prefetch_per_unit = 0;  ///< Look-back only: the bytes to fetch ahead, for each compute unit.

  std::size_t tile_size() const { return group_size * items; }
  /// At least one.
  std::size_t groups(std::size_t count, const DeviceFacts& device) const;
};

/// The table's shapes, shrunk to fit the type and the device. @throws ArgumentError if the type is too large for any.
Shape map_shape(const Target& target);
Shape reduce_shape(const Target& target, const DType& dtype);
Shape scan_shape(const Target& target, const DType& dtype, bool is_segmented);

/// Gives the templates CLS_GROUP_SIZE, CLS_ITEMS and CLS_UNROLL.
void define_shape(Recipe& recipe, const Shape& shape);

/// An upper bound on the size of a scan's partial result, in values: the value, and for segments a flag.
constexpr std::size_t values_per_partial(bool is_segmented) { return is_segmented ? 2 : 1; }

}  // namespace clsplice::detail
