#include "algorithms/tuning.hpp"

#include <algorithm>
#include <bit>

#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

/// Shapes for elements of four bytes.
struct Tuning {
  Shape map;
  Shape reduce;
  Shape scan;
  Shape segmented_scan;
};

constexpr Tuning cpu_tuning{.map = {.items = 256, .groups_per_unit = 16},
                            .reduce = {.items = 16384, .groups_per_unit = 16, .unroll = 64},
                            .scan = {.items = 16384, .groups_per_unit = 1, .unroll = 8},
                            .segmented_scan = {.items = 16384, .groups_per_unit = 1, .unroll = 64}};

// Swept on an H200.
constexpr Tuning nvidia_tuning{.map = {.group_size = 128, .items = 4},
                               .reduce = {.group_size = 512, .items = 8, .groups_per_unit = 64},
                               .scan = {.group_size = 256, .items = 31, .prefetch_per_unit = 24576},
                               .segmented_scan = {.group_size = 256, .items = 31, .prefetch_per_unit = 24576}};

// Not measured: tiles that leave room for two groups in 32 KiB of local memory.
constexpr Tuning other_gpu_tuning{.map = {.group_size = 256, .items = 4},
                                  .reduce = {.group_size = 256, .items = 8, .groups_per_unit = 16},
                                  .scan = {.group_size = 256, .items = 13},
                                  .segmented_scan = {.group_size = 256, .items = 9}};

// The GPU kernels run on a CPU only to be tested. Small tiles compile quickly, and short inputs cross many of them.
constexpr Tuning gpu_on_cpu_tuning{.map = {.group_size = 64, .items = 4},
                                   .reduce = {.group_size = 64, .items = 4, .groups_per_unit = 8},
                                   .scan = {.group_size = 64, .items = 5, .prefetch_per_unit = 4096},
                                   .segmented_scan = {.group_size = 64, .items = 5, .prefetch_per_unit = 4096}};

const Tuning& tuning_for(const Target& target) {
  if (target.strategy == Strategy::cpu) return cpu_tuning;
  if (target.device.is_cpu) return gpu_on_cpu_tuning;
  return target.device.is_nvidia ? nvidia_tuning : other_gpu_tuning;
}

/// Keeps the bytes in a work-item's hands about the same for a wider type.
std::size_t scaled(std::size_t count, const DType& dtype) {
  return std::clamp<std::size_t>(count * sizeof(cl_int) / dtype.size(), 1, count);
}

Shape within_group_limit(Shape shape, const DeviceFacts& device) {
  shape.group_size = std::min(shape.group_size, std::bit_floor(device.max_group_size));
  return shape;
}

/// Gives up items, then work-items, until `local_bytes(shape)` fits the device.
template <class LocalBytes>
Shape within_local_memory(Shape shape, const DeviceFacts& device, const DType& dtype, LocalBytes local_bytes) {
  constexpr std::size_t kept_for_driver = 256;
  while (local_bytes(shape) + kept_for_driver > device.local_memory) {
    if (shape.items > 2) {
      shape.items -= 2;
    } else if (shape.group_size > 1) {
      shape.group_size /= 2;
    } else {
      refuse("{} is too large for the {} bytes of local memory of {}", describe(dtype), device.local_memory,
             device.name);
    }
  }
  return shape;
}

}  // namespace

std::size_t Shape::groups(std::size_t count, const DeviceFacts& device) const {
  const std::size_t tiles = std::max<std::size_t>(ceil_div(count, tile_size()), 1);
  return groups_per_unit == 0 ? tiles : std::min(tiles, groups_per_unit * device.compute_units);
}

void define_shape(Recipe& recipe, const Shape& shape) {
  recipe.define("CLS_GROUP_SIZE", shape.group_size);
  recipe.define("CLS_ITEMS", shape.items);
  recipe.define("CLS_UNROLL", shape.unroll);
}

Shape map_shape(const Target& target) { return within_group_limit(tuning_for(target).map, target.device); }

Shape reduce_shape(const Target& target, const DType& dtype) {
  Shape shape = within_group_limit(tuning_for(target).reduce, target.device);
  if (target.strategy == Strategy::cpu) {
    shape.unroll = std::bit_floor(scaled(shape.unroll, dtype));
    return shape;
  }
  shape.items = scaled(shape.items, dtype);
  return within_local_memory(shape, target.device, dtype,
                             [&](const Shape& tried) { return tried.group_size * dtype.size(); });
}

Shape scan_shape(const Target& target, const DType& dtype, bool is_segmented) {
  const Tuning& tuning = tuning_for(target);
  Shape shape = within_group_limit(is_segmented ? tuning.segmented_scan : tuning.scan, target.device);
  if (target.strategy == Strategy::cpu) return shape;
  // An odd number, so that neighbouring work-items start their runs in different banks of local memory.
  shape.items = (scaled(shape.items, dtype) - 1) | 1;
  return within_local_memory(shape, target.device, dtype, [&](const Shape& tried) {
    // What cls_tile and cls_window hold: the values, two partials and a mask for each work-item, and a few carries.
    const std::size_t partial = values_per_partial(is_segmented) * dtype.size();
    return tried.tile_size() * dtype.size() + (2 * tried.group_size + 4) * partial +
           (is_segmented ? tried.group_size * sizeof(cl_ulong) : 0);
  });
}

}  // namespace clsplice::detail
