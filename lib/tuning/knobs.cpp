#include "tuning/knobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/types.hpp"

namespace clsplice::detail {
namespace {

using Values = std::vector<std::size_t>;

Values doubling(std::size_t first, std::size_t last) {
  Values values;
  for (std::size_t value = first; value <= last; value *= 2) values.push_back(value);
  return values;
}

Values every_other(std::size_t first, std::size_t last) {
  Values values;
  for (std::size_t value = first; value <= last; value += 2) values.push_back(value);
  return values;
}

std::vector<Knob> cpu_knobs(Tunable kernel) {
  const Knob shares{"groups_per_unit", &Policy::groups_per_unit, doubling(1, 64)};
  if (kernel == Tunable::map || kernel == Tunable::select) return {shares};
  return {{"items", &Policy::items, doubling(2048, 131072)}, shares};
}

/// The place of the largest value that is not above the shape's, or of the first.
std::ptrdiff_t position_in(const Knob& knob, const Policy& shape) {
  return std::max<std::ptrdiff_t>(std::ranges::upper_bound(knob.values, shape.*knob.field) - knob.values.begin() - 1,
                                  0);
}

Policy turned(Policy shape, const Knob& knob, std::ptrdiff_t steps) {
  const auto position = std::clamp<std::ptrdiff_t>(position_in(knob, shape) + steps, 0, std::ssize(knob.values) - 1);
  shape.*knob.field = knob.values[static_cast<std::size_t>(position)];
  return shape;
}

Policy fitted_policy(const Target& target, Tunable kernel, std::size_t size) {
  const DType dtype = unsigned_type(size);
  if (kernel == Tunable::map) return map_policy(target, size);
  if (kernel == Tunable::reduce) return reduce_policy(target, dtype, size);
  if (kernel == Tunable::select) return select_policy(target, dtype);
  if (kernel == Tunable::sort) return radix_policy(target, size, 0, sizeof(cl_uint), 0);
  if (kernel == Tunable::sort_pairs)
    return radix_policy(target, std::min(size, sizeof(cl_uint)), size, sizeof(cl_uint), 0);
  return scan_policy(target, dtype, kernel == Tunable::segmented_scan);
}

}  // namespace

std::vector<Tuning::Key> tunable_keys() {
  std::vector<Tuning::Key> keys;
  for (const std::size_t size : {4U, 8U, 1U, 2U, 16U}) {
    for (std::size_t kernel = 0; kernel < tunable_names.size(); ++kernel) keys.emplace_back(Tunable(kernel), size);
  }
  // There are no keys of 16 bytes. Maps and reductions take narrow elements in runs of 16 bytes.
  std::erase_if(keys, [](Tuning::Key key) {
    return key == Tuning::Key{Tunable::sort, 16} || (key.first <= Tunable::reduce && key.second < 4);
  });
  return keys;
}

std::vector<Knob> knobs_of(Tunable kernel, Strategy strategy) {
  if (strategy == Strategy::cpu) return cpu_knobs(kernel);
  const bool looks_back = strategy == Strategy::gpu_single_pass;
  const Knob group{"group_size", &Policy::group_size, doubling(32, 1024)};
  const Knob items{"items", &Policy::items, {1, 2, 3, 4, 6, 8, 12, 16, 24, 32}};
  const Knob odd_items{"items", &Policy::items, every_other(1, 63)};
  const Knob shares{"groups_per_unit", &Policy::groups_per_unit, {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128}};
  const Knob prefetch{"prefetch_per_unit", &Policy::prefetch_per_unit, {0, 4096, 12288, 24576, 49152, 98304}};
  const Knob window{"window", &Policy::unroll, {16, 32, 48, 64, 96, 128, 256}};
  if (kernel == Tunable::map) return {group, items};
  if (kernel == Tunable::reduce) return {group, items, shares};
  if (kernel == Tunable::select) {
    const Knob rows{"items", &Policy::items, {1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 28, 32}};
    return looks_back ? std::vector{group, rows, window, prefetch} : std::vector{group, rows, shares};
  }
  if (kernel < Tunable::sort)
    return looks_back ? std::vector{group, odd_items, window, prefetch} : std::vector{group, odd_items};
  const Knob sort_group{"group_size", &Policy::group_size, {32, 64, 128, 256, 288, 320, 384, 448, 512, 768, 1024}};
  const Knob keys{"items", &Policy::items, every_other(3, 63)};  // PoCL 3.1 miscompiles a single row.
  if (!looks_back) return {sort_group, keys, shares};
  return {sort_group, keys, shares, {"window", &Policy::unroll, doubling(1, 16)}, prefetch};
}

DType unsigned_type(std::size_t size) {
  return size > sizeof(cl_ulong) ? DType("uint4") : builtin_type(Kind::unsigned_integer, size, 1);
}

Policy policy_in_use(const Target& target, Tuning::Key key) {
  Policy shape = fitted_policy(target, key.first, key.second);
  for (const Knob& knob : knobs_of(key.first, target.strategy)) shape = turned(shape, knob, 0);

  return shape;
}

std::vector<Policy> neighbours_of(const Policy& shape, const std::vector<Knob>& knobs) {
  std::vector<Policy> shapes;
  for (const std::ptrdiff_t steps : {1, -1, 2, -2, 4, -4, 8, -8}) {
    for (const Knob& knob : knobs) {
      if (2 * std::abs(steps) >= std::ssize(knob.values) && std::abs(steps) > 1) continue;
      Policy& neighbour = shapes.emplace_back(turned(shape, knob, steps));
      if (knob.field != &Policy::group_size) continue;
      Policy same_tile = neighbour;
      same_tile.items = shape.tile_size() / same_tile.group_size;
      shapes.push_back(turned(same_tile, knobs[1], 0));
    }
  }
  return shapes;
}

std::string to_string(const Policy& shape, const std::vector<Knob>& knobs) {
  std::string text;
  for (const Knob& knob : knobs)
    text += fmt::format("{} {} = {}", text.empty() ? "{" : ",", knob.name, shape.*knob.field);
  return text + " }";
}

}  // namespace clsplice::detail
