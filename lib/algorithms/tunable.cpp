#include "algorithms/tunable.hpp"

#include <cstring>
#include <numeric>

#include "primitives/look_back.hpp"

namespace clsplice::detail {

std::vector<std::size_t> knob::doubling(std::size_t first, std::size_t last) {
  std::vector<std::size_t> values;
  for (std::size_t value = first; value <= last; value *= 2) values.push_back(value);
  return values;
}

std::vector<std::size_t> knob::every_other(std::size_t first, std::size_t last) {
  std::vector<std::size_t> values;
  for (std::size_t value = first; value <= last; value += 2) values.push_back(value);
  return values;
}

Knob knob::group_size(std::vector<std::size_t> values) {
  return {"group_size", &Policy::group_size, std::move(values)};
}
Knob knob::items(std::vector<std::size_t> values) { return {"items", &Policy::items, std::move(values)}; }
Knob knob::groups_per_unit(std::vector<std::size_t> values) {
  return {"groups_per_unit", &Policy::groups_per_unit, std::move(values)};
}
Knob knob::window(std::vector<std::size_t> values) { return {"window", &Policy::window, std::move(values)}; }
Knobs knob::with_look_back(Knobs knobs, const Target& target, Knob watched) {
  const Knob prefetch{"prefetch_per_unit", &Policy::prefetch_per_unit, {0, 4096, 12288, 24576, 49152, 98304}};
  if (looks_back(target, /*may_read_twice=*/true)) knobs.insert(knobs.end(), {std::move(watched), prefetch});
  return knobs;
}
Knob knob::cpu_groups() { return groups_per_unit(doubling(1, 64)); }
Knobs knob::cpu_tiles() { return {items(doubling(2048, 131072)), cpu_groups()}; }

void xor_into(std::string& total, std::string_view element) {
  for (std::size_t at = 0; at < total.size(); ++at) total[at] = static_cast<char>(total[at] ^ element[at]);
}

std::string bytes_of(std::uint64_t number, std::size_t size) { return {reinterpret_cast<const char*>(&number), size}; }

std::vector<std::size_t> stable_order(std::string_view keys, std::size_t size) {
  std::vector<std::size_t> order(keys.size() / size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) {
    std::uint64_t key = 0;
    std::memcpy(&key, &keys[index * size], size);
    return std::pair(key, index);
  });
  return order;
}

std::string gathered(std::string_view elements, std::size_t size, std::span<const std::size_t> order) {
  std::string result;
  for (const std::size_t index : order) result += elements.substr(index * size, size);
  return result;
}

}  // namespace clsplice::detail
