#include "algorithms/tuning.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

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
  Shape select;
  Shape radix;
  Shape bitonic;
  Shape lists;
  Shape complex_lists;
  Shape fill;
  Shape normal_fill;           ///< Of doubles. Each group first loads a table.
  std::array<Shape, 5> top_k;  ///< By TopKMethod.
};

constexpr std::size_t any_length = SIZE_MAX;

constexpr Tuning cpu_tuning{
    .map = {.items = 256, .groups_per_unit = 16},
    .reduce = {.items = 16384, .groups_per_unit = 16, .unroll = 64},
    .scan = {.items = 16384, .groups_per_unit = 1, .unroll = 8},
    .segmented_scan = {.items = 16384, .groups_per_unit = 1, .unroll = 64},
    .select = {.items = 32768, .groups_per_unit = 4},
    .radix = {.items = 16384, .groups_per_unit = 1, .digit_bits = 11},
    .bitonic = {.items = 8192, .unroll = 3},
    .lists = {.items = 256, .groups_per_unit = 16},
    .complex_lists = {.items = 4, .groups_per_unit = 256},
    .fill = {.items = 32, .groups_per_unit = 8},
    .normal_fill = {.items = 32, .groups_per_unit = 8},
    .top_k = {{{},
               {},
               {},
               {.items = 16384, .groups_per_unit = 4, .room = 4096, .longest = any_length},
               {.items = 1, .groups_per_unit = 4, .digit_bits = 8, .room = 4096, .longest = any_length}}}};

// Swept on an H100 and an H200. With an even number of items, a radix sort of consecutive numbers would send a whole
// team to one bank of local memory.
constexpr Tuning nvidia_tuning{
    .map = {.group_size = 128, .items = 4},
    .reduce = {.group_size = 512, .items = 8, .groups_per_unit = 64},
    .scan = {.group_size = 256, .items = 31, .prefetch_per_unit = 24576},
    .segmented_scan = {.group_size = 256, .items = 31, .prefetch_per_unit = 24576},
    .select = {.group_size = 256, .items = 32, .groups_per_unit = 16, .prefetch_per_unit = 24576},
    .radix = {.group_size = 256,
              .items = 31,
              .groups_per_unit = 12,
              .unroll = 4,
              .prefetch_per_unit = 12288,
              .digit_bits = 8,
              .portion = (1 << 30) - 1},
    .bitonic = {.group_size = 512, .items = 16, .unroll = 3},
    .lists = {.group_size = 128, .items = 4},
    .complex_lists = {.group_size = 128, .items = 1},
    .fill = {.group_size = 128, .items = 4, .unroll = 16},
    .normal_fill = {.group_size = 256, .items = 4, .groups_per_unit = 12, .unroll = 2},
    .top_k = {
        {{.group_size = 256, .longest = 64},
         {.group_size = 32, .items = 16, .room = 64, .longest = 4096},
         {.group_size = 128, .items = 32, .groups_per_unit = 4, .room = 512, .longest = any_length},
         {.group_size = 512, .items = 16, .groups_per_unit = 1, .room = 4096, .longest = any_length},
         {.group_size = 512, .items = 8, .groups_per_unit = 4, .digit_bits = 8, .room = 4096, .longest = any_length}}}};

// Not measured: tiles that leave room for two groups in 32 KiB of local memory.
constexpr Tuning other_gpu_tuning{
    .map = {.group_size = 256, .items = 4},
    .reduce = {.group_size = 256, .items = 8, .groups_per_unit = 16},
    .scan = {.group_size = 256, .items = 13},
    .segmented_scan = {.group_size = 256, .items = 9},
    .select = {.group_size = 256, .items = 10, .groups_per_unit = 16},
    .radix = {.group_size = 256, .items = 15, .groups_per_unit = 8, .digit_bits = 8},
    .bitonic = {.group_size = 256, .items = 8, .unroll = 3},
    .lists = {.group_size = 256, .items = 4},
    .complex_lists = {.group_size = 64, .items = 1},
    .fill = {.group_size = 128, .items = 4, .unroll = 16},
    .normal_fill = {.group_size = 128, .items = 4, .groups_per_unit = 8, .unroll = 8},
    .top_k = {
        {{.group_size = 256, .longest = 64},
         {.group_size = 64, .items = 16, .room = 128, .longest = 2048},
         {.group_size = 256, .items = 16, .groups_per_unit = 4, .room = 512, .longest = any_length},
         {.group_size = 256, .items = 16, .groups_per_unit = 2, .room = 2048, .longest = any_length},
         {.group_size = 256, .items = 8, .groups_per_unit = 4, .digit_bits = 8, .room = 2048, .longest = any_length}}}};

// The GPU kernels run on a CPU only to be tested. Small tiles compile quickly, and short inputs cross many of them.
constexpr Tuning gpu_on_cpu_tuning{
    .map = {.group_size = 64, .items = 4},
    .reduce = {.group_size = 64, .items = 4, .groups_per_unit = 8},
    .scan = {.group_size = 64, .items = 5, .prefetch_per_unit = 4096},
    .segmented_scan = {.group_size = 64, .items = 5, .prefetch_per_unit = 4096},
    .select = {.group_size = 64, .items = 5, .groups_per_unit = 2, .prefetch_per_unit = 4096},
    .radix = {.group_size = 64,
              .items = 3,
              .groups_per_unit = 2,
              .unroll = 2,
              .prefetch_per_unit = 4096,
              .digit_bits = 5,
              .portion = 4096},
    .bitonic = {.group_size = 16, .items = 8, .unroll = 2},
    .lists = {.group_size = 64, .items = 2},
    .complex_lists = {.group_size = 64, .items = 1},
    .fill = {.group_size = 16, .items = 4, .groups_per_unit = 2},
    .normal_fill = {.group_size = 16, .items = 4, .groups_per_unit = 2},
    .top_k = {
        {{.group_size = 32, .longest = 8},
         {},
         {.group_size = 8, .items = 6, .groups_per_unit = 16, .room = 16, .longest = any_length},
         {.group_size = 128, .items = 5, .groups_per_unit = 2, .room = 512, .longest = any_length},
         {.group_size = 32, .items = 2, .groups_per_unit = 2, .digit_bits = 4, .room = 256, .longest = any_length}}}};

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
  if (shape.group_size > device.max_group_size) shape.group_size = std::bit_floor(device.max_group_size);
  return shape;
}

constexpr std::size_t kept_for_driver = 256;  // Bytes of local memory.

/// Gives up items, then work-items, until `local_bytes(shape)` fits the device.
template <class LocalBytes>
Shape within_local_memory(Shape shape, const DeviceFacts& device, std::size_t element_size, LocalBytes local_bytes) {
  while (local_bytes(shape) + kept_for_driver > device.local_memory) {
    if (shape.items > 2) {
      shape.items -= 2;
    } else if (shape.group_size > 1) {
      shape.group_size = std::bit_floor(shape.group_size - 1);
    } else {
      refuse("an element of {} bytes is too large for the {} bytes of local memory of {}", element_size,
             device.local_memory, device.name);
    }
  }
  return shape;
}

}  // namespace

std::size_t Shape::groups(std::size_t count, const DeviceFacts& device) const {
  const std::size_t tiles = std::max<std::size_t>(ceil_div(count, tile_size()), 1);
  return groups_per_unit == 0 ? tiles : std::min(tiles, groups_per_unit * device.compute_units);
}

cl_long Shape::tiles_ahead(std::size_t bytes_per_index, const DeviceFacts& device) const {
  if (bytes_per_index == 0) return 0;
  return static_cast<cl_long>(ceil_div(prefetch_per_unit * device.compute_units, bytes_per_index * tile_size()));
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
  return within_local_memory(shape, target.device, dtype.size(),
                             [&](const Shape& tried) { return tried.group_size * dtype.size(); });
}

Shape scan_shape(const Target& target, const DType& dtype, bool is_segmented) {
  const Tuning& tuning = tuning_for(target);
  Shape shape = within_group_limit(is_segmented ? tuning.segmented_scan : tuning.scan, target.device);
  if (target.strategy == Strategy::cpu) return shape;
  // An odd number, so that neighbouring work-items start their runs in different banks of local memory.
  shape.items = (scaled(shape.items, dtype) - 1) | 1;
  return within_local_memory(shape, target.device, dtype.size(), [&](const Shape& tried) {
    // What cls_tile and cls_window hold: the values, two partials and a mask for each work-item, and a few carries.
    const std::size_t partial = values_per_partial(is_segmented) * dtype.size();
    return tried.tile_size() * dtype.size() + (2 * tried.group_size + 4) * partial +
           (is_segmented ? tried.group_size * sizeof(cl_ulong) : 0);
  });
}

Shape select_shape(const Target& target, const DType& dtype) {
  Shape shape = within_group_limit(tuning_for(target).select, target.device);
  if (target.strategy == Strategy::cpu) return shape;
  shape.items = scaled(shape.items, dtype);
  shape = within_local_memory(shape, target.device, dtype.size(), [&](const Shape& tried) {
    // Besides the elements: for each work-item its rows, a word with its count, a partial, and one in the window.
    return tried.tile_size() * dtype.size() + tried.group_size * 4 * sizeof(cl_ulong);
  });
  shape.items = std::min(shape.items, shape.group_size);  // Each work-item takes one word of bits.
  return shape;
}

Shape radix_shape(const Target& target, std::size_t key_size, std::size_t payload_size, std::size_t count_size,
                  std::size_t most_digit_bits) {
  Shape shape = within_group_limit(tuning_for(target).radix, target.device);
  if (most_digit_bits != 0) shape.digit_bits = std::min(shape.digit_bits, most_digit_bits);
  if (target.strategy == Strategy::cpu) {
    // A GPU sets aside each bin's private write buffer for every thread that it could run.
    if (!target.device.is_cpu) shape.digit_bits = std::min<std::size_t>(shape.digit_bits, 7);
    return shape;
  }
  const auto bins = [](const Shape& tried) {  // A work-item looks after each.
    return std::min(std::size_t{1} << tried.digit_bits, std::bit_floor(tried.group_size));
  };
  const std::size_t widest = std::max(key_size, payload_size);
  shape = within_local_memory(shape, target.device, widest, [&](const Shape& tried) {
    constexpr std::size_t smallest_team = 16;
    const std::size_t counters = ceil_div(tried.group_size, smallest_team) * bins(tried) * sizeof(cl_uint);
    return std::max(tried.tile_size() * widest, counters) + (bins(tried) + tried.group_size) * count_size;
  });
  if (shape.group_size == 1)
    refuse("{} cannot run a sort's GPU kernels, which need two work-items in a group", target.device.name);
  shape.digit_bits = static_cast<std::size_t>(std::countr_zero(bins(shape)));
  return shape;
}

Shape bitonic_shape(const Target& target, std::size_t key_size, std::size_t payload_size) {
  Shape shape = within_group_limit(tuning_for(target).bitonic, target.device);
  const std::size_t size = key_size + payload_size;
  shape = within_local_memory(shape, target.device, size, [&](const Shape& tried) {
    const std::size_t slots = std::max<std::size_t>(tried.group_size * std::bit_floor(tried.items), 2);
    return (slots + slots / 32) * size;
  });
  shape.items = std::bit_floor(shape.items);
  // Enough steps at a time to occupy the group, and no more than fit in registers.
  const std::size_t in_registers = std::bit_floor(std::min(shape.items, 128 / size));
  shape.unroll = std::clamp<std::size_t>(static_cast<std::size_t>(std::bit_width(in_registers >> 1)), 1, shape.unroll);
  return shape;
}

Shape top_k_shape(const Target& target, TopKMethod method, std::size_t entry_size) {
  Shape shape = within_group_limit(tuning_for(target).top_k.at(static_cast<std::size_t>(method)), target.device);
  if (method == TopKMethod::counting) shape.longest = std::min(shape.longest, shape.group_size);
  if (shape.room == 0) return shape;
  while (shape.room * entry_size + kept_for_driver > target.device.local_memory) shape.room /= 2;
  if (target.strategy == Strategy::cpu) {
    // A GPU sets aside the private arrays for every thread that it could run.
    if (!target.device.is_cpu) {
      shape.room = 256;
      shape.items = std::min(shape.items, shape.room);
    }
    return shape;
  }
  shape.group_size = std::min(shape.group_size, shape.room);
  shape.items = std::max<std::size_t>(shape.items * sizeof(cl_ulong) / entry_size, 2);
  shape.room = std::min(shape.room, shape.group_size * std::bit_floor(shape.items));
  return shape;
}

Shape fill_shape(const Target& target, bool has_layers) {
  const Tuning& tuning = tuning_for(target);
  Shape shape = within_group_limit(has_layers ? tuning.normal_fill : tuning.fill, target.device);
  if (shape.group_size < 8) shape = cpu_tuning.fill;  // Too few for the chunks of a band.
  constexpr std::size_t block_size = 16;
  return within_local_memory(shape, target.device, block_size, [&](const Shape& tried) {
    return (std::max<std::size_t>(tried.group_size, 8) * (tried.items + 2) + (has_layers ? 1026 : 2)) * block_size;
  });
}

Shape lists_shape(const Target& target, bool is_complex) {
  const Tuning& tuning = tuning_for(target);
  return within_group_limit(is_complex ? tuning.complex_lists : tuning.lists, target.device);
}

}  // namespace clsplice::detail
