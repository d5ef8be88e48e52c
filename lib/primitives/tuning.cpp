#include "primitives/tuning.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/check.hpp"
#include "core/types.hpp"
#include "primitives/tuning_table.hpp"

namespace clsplice::detail {
namespace {

/// Keeps the bytes in a work-item's hands about the same for a wider element.
std::size_t scaled(std::size_t count, std::size_t from_size, std::size_t to_size) {
  return std::clamp<std::size_t>(count * from_size / to_size, 1, count);
}

Policy within_group_limit(Policy shape, const DeviceFacts& device) {
  if (shape.group_size > device.max_group_size) shape.group_size = std::bit_floor(device.max_group_size);
  return shape;
}

/// The tuning's row for this size if it has one, else the table's.
TableRow row_for(const Target& target, Tunable kernel, std::size_t element_size) {
  const std::size_t size = std::min(std::bit_ceil(element_size), tuned_sizes.back());
  if (target.tuning && target.tuning->shapes.contains({kernel, size}))
    return {kernel, size, target.tuning->shapes.at({kernel, size})};
  const TableRow* found = nullptr;
  for (const TableRow& row : table_for(target).rows) {
    if (row.kernel == kernel && (row.element_size == size || (row.element_size == 4 && found == nullptr))) found = &row;
  }
  return *found;  // NOLINT(clang-analyzer-core.NonNullParamChecker): there is a row for four bytes.
}

Policy policy_for(const Target& target, Tunable kernel, std::size_t element_size) {
  const TableRow row = row_for(target, kernel, element_size);
  Policy shape = within_group_limit(row.shape, target.device);
  if (target.strategy != Strategy::cpu) shape.items = scaled(shape.items, row.element_size, element_size);
  return shape;
}

/// A CPU keeps the private values of a whole group on one stack, with many copies of each.
Policy within_stack(Policy shape, const DeviceFacts& device, std::size_t element_size) {
  constexpr std::size_t most_bytes = std::size_t{128} << 10;
  while (device.is_cpu && shape.group_size > 1 && shape.group_size * element_size > most_bytes)
    shape.group_size = std::bit_floor(shape.group_size - 1);
  return shape;
}

constexpr std::size_t kept_for_driver = 256;  // Bytes of local memory.

/// Gives up items, then work-items, until `local_bytes(shape)` fits the device.
template <class LocalBytes>
Policy within_local_memory(Policy shape, const DeviceFacts& device, std::size_t element_size, LocalBytes local_bytes) {
  while (local_bytes(shape) + kept_for_driver > device.local_memory) {
    if (shape.items > 1) {
      shape.items = std::max<std::size_t>(shape.items - 2, 1);
    } else if (shape.group_size > 1) {
      shape.group_size = std::bit_floor(shape.group_size - 1);
    } else {
      refuse("an element of {} bytes is too large for the {} bytes of local memory of {}", element_size,
             device.local_memory, device.name);
    }
  }
  return shape;
}

void require_copyable_payload(const DeviceFacts& device, std::size_t size) {
  if (size != 0) require_copyable(device, "a sort's payload of this size", size, std::gcd(size, sizeof(cl_ulong)));
}

}  // namespace

std::size_t Policy::groups(std::size_t count, const DeviceFacts& device) const {
  const std::size_t tiles = std::max<std::size_t>(ceil_div(count, tile_size()), 1);
  return groups_per_unit == 0 ? tiles : std::min(tiles, groups_per_unit * device.compute_units);
}

cl_long Policy::tiles_ahead(std::size_t bytes_per_index, const DeviceFacts& device) const {
  if (bytes_per_index == 0) return 0;
  return static_cast<cl_long>(ceil_div(prefetch_per_unit * device.compute_units, bytes_per_index * tile_size()));
}

void define_policy(Recipe& recipe, const Policy& shape) {
  recipe.define("CLS_GROUP_SIZE", shape.group_size);
  recipe.define("CLS_ITEMS", shape.items);
  recipe.define("CLS_UNROLL", shape.unroll);
}

std::size_t streamed_size(const UserCode& code) {
  std::size_t widest = sizeof(cl_int);
  for (const Parameter& parameter : code.parameters) {
    if (parameter.is_array) widest = std::max(widest, parameter.dtype.size());
  }
  return widest;
}

Policy map_policy(const Target& target, std::size_t element_size) {
  return policy_for(target, Tunable::map, element_size);
}

Policy reduce_policy(const Target& target, const DType& dtype, std::size_t element_size) {
  // A total of up to eight bytes is small beside the loads in flight.
  const bool is_wide = dtype.size() > sizeof(cl_long);
  Policy shape = policy_for(target, Tunable::reduce, is_wide ? std::max(element_size, dtype.size()) : element_size);
  if (target.strategy == Strategy::cpu) {
    shape.unroll = std::bit_floor(scaled(table_for(target).accumulators, sizeof(cl_int), dtype.size()));
    return shape;
  }
  return within_local_memory(within_stack(shape, target.device, dtype.size()), target.device, dtype.size(),
                             [&](const Policy& tried) { return tried.group_size * dtype.size(); });
}

Policy scan_policy(const Target& target, const DType& dtype, bool is_segmented) {
  Policy shape = policy_for(target, is_segmented ? Tunable::segmented_scan : Tunable::scan, dtype.size());
  if (target.strategy == Strategy::cpu) return shape;
  shape = within_stack(shape, target.device, dtype.size());
  shape = within_local_memory(shape, target.device, dtype.size(), [&](const Policy& tried) {
    // What cls_tile and cls_window hold: the values, a partial and two words for each work-item, and the window.
    const std::size_t partial = values_per_partial(is_segmented) * dtype.size();
    return tried.tile_size() * dtype.size() +
           (tried.group_size + std::min(tried.group_size, tried.unroll) + 4) * partial +
           (is_segmented ? tried.group_size * 2 * sizeof(cl_uint) : 0);
  });
  const std::size_t flags_in_a_word = target.device.has(Quirk::miscompiles_long_flag_runs) ? 16 : 32;
  if (is_segmented) shape.items = std::min({shape.items, shape.group_size, flags_in_a_word});
  // An odd number, so that neighbouring work-items start their runs in different banks of local memory.
  shape.items = (shape.items - 1) | 1;
  return shape;
}

Policy select_policy(const Target& target, const DType& dtype) {
  Policy shape = policy_for(target, Tunable::select, dtype.size());
  if (target.strategy == Strategy::cpu) return shape;
  shape = within_stack(shape, target.device, dtype.size());
  shape = within_local_memory(shape, target.device, dtype.size(), [&](const Policy& tried) {
    // Besides the elements: for each work-item its bits twice, a word with its count, a partial, and one in the window.
    return tried.tile_size() * dtype.size() + tried.group_size * 4 * sizeof(cl_ulong);
  });
  shape.items = std::min(shape.items, shape.group_size);  // Each work-item takes one word of bits.
  return shape;
}

Policy radix_policy(const Target& target, std::size_t key_size, std::size_t payload_size, std::size_t count_size,
                    std::size_t most_digit_bits) {
  require_copyable_payload(target.device, payload_size);
  const Tunable kernel = payload_size == 0 ? Tunable::sort : Tunable::sort_pairs;
  Policy shape = within_group_limit(row_for(target, kernel, std::max(key_size, payload_size)).shape, target.device);
  shape.digit_bits = table_for(target).digit_bits;
  shape.portion = table_for(target).portion;
  if (most_digit_bits != 0) shape.digit_bits = std::min(shape.digit_bits, most_digit_bits);
  if (target.strategy == Strategy::cpu) {
    // A GPU sets aside each bin's private write buffer for every thread that it could run.
    if (!target.device.is_cpu) shape.digit_bits = std::min<std::size_t>(shape.digit_bits, 7);
    return shape;
  }
  const auto bins = [](const Policy& tried) {  // A work-item looks after each.
    return std::min(std::size_t{1} << tried.digit_bits, std::bit_floor(tried.group_size));
  };
  const std::size_t widest = std::max(key_size, is_gathered(payload_size) ? sizeof(cl_ushort) : payload_size);
  shape = within_local_memory(shape, target.device, widest, [&](const Policy& tried) {
    constexpr std::size_t smallest_team = 16;
    const std::size_t counters = ceil_div(tried.group_size, smallest_team) * bins(tried) * sizeof(cl_uint);
    return std::max(tried.tile_size() * widest, counters) + (bins(tried) + tried.group_size) * count_size;
  });
  if (shape.group_size == 1)
    refuse("{} cannot run a sort's GPU kernels, which need two work-items in a group", target.device.name);
  shape.digit_bits = static_cast<std::size_t>(std::countr_zero(bins(shape)));
  return shape;
}

Policy few_keys_policy(const Target& target, std::size_t key_size) {
  Policy shape = within_group_limit(table_for(target).few_keys, target.device);
  shape.items = std::min(shape.items, shape.group_size);
  const std::size_t others = shape.group_size * sizeof(cl_uint) + kept_for_driver;
  while (shape.longest > 1 && shape.longest * key_size + others > target.device.local_memory) shape.longest /= 2;
  return shape;
}

Policy bitonic_policy(const Target& target, std::size_t key_size, std::size_t payload_size) {
  require_copyable_payload(target.device, payload_size);
  Policy shape = within_group_limit(table_for(target).bitonic, target.device);
  const std::size_t size = key_size + payload_size;
  shape = within_local_memory(shape, target.device, size, [&](const Policy& tried) {
    const std::size_t slots = std::max<std::size_t>(tried.group_size * std::bit_floor(tried.items), 2);
    return (slots + slots / 32) * size;
  });
  shape.items = std::bit_floor(shape.items);
  // Enough steps at a time to occupy the group, and no more than fit in registers.
  const std::size_t in_registers = std::bit_floor(std::min(shape.items, 128 / size));
  shape.unroll = std::clamp<std::size_t>(static_cast<std::size_t>(std::bit_width(in_registers >> 1)), 1, shape.unroll);
  return shape;
}

Policy top_k_policy(const Target& target, TopKMethod method, std::size_t entry_size) {
  Policy shape = within_group_limit(table_for(target).top_k.at(static_cast<std::size_t>(method)), target.device);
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

Policy fill_policy(const Target& target, bool has_layers) {
  const Table& table = table_for(target);
  Policy shape = within_group_limit(has_layers ? table.normal_fill : table.fill, target.device);
  if (shape.group_size < 8) shape = table_for({}).fill;  // The CPU's: too few for the chunks of a band.
  constexpr std::size_t block_size = 16;
  return within_local_memory(shape, target.device, block_size, [&](const Policy& tried) {
    return (std::max<std::size_t>(tried.group_size, 8) * (tried.items + 2) + (has_layers ? 1026 : 2)) * block_size;
  });
}

Policy lists_policy(const Target& target, bool is_complex) {
  const Table& table = table_for(target);
  return within_group_limit(is_complex ? table.complex_lists : table.lists, target.device);
}

}  // namespace clsplice::detail
