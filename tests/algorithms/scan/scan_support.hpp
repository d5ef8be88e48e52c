// What the scan tests share.
#pragma once

#include "algorithms/scan/edges.hpp"
#include "support.hpp"

namespace clsplice::test {

/// Knows which path the latest scan took.
struct ScanFixture : DeviceFixture {
  std::string last_log;

  ScanFixture() {
    runtime.set_log([this](std::string_view line) { last_log = line; });
  }
  ScanFixture(const ScanFixture&) = delete;
  ScanFixture& operator=(const ScanFixture&) = delete;
  ~ScanFixture() { runtime.set_log({}); }

  std::string path() const {
    if (contains(last_log, "saved edges because")) return "edges";
    return contains(last_log, "staged because") ? "staged" : last_log.substr(last_log.rfind(' ') + 1);
  }

  /// Around a run, a row and a tile; past the look-back window; and where it is quick, past a tile of tile totals.
  std::vector<std::size_t> lengths(const DType& dtype, bool is_segmented = false) const {
    const detail::Policy policy = scan_policy(target, dtype, is_segmented);
    const std::size_t tile = policy.tile_size();
    const std::size_t most = target.strategy == Strategy::cpu ? 7 * tile : (tile <= 400 ? tile : 130) * tile;
    const std::size_t batch = std::max(policy.batch, policy.window);
    return lengths_around(
        {batch, 2 * batch, policy.items, policy.group_size, tile, 2 * tile, 3 * tile, 4 * tile, most, most + tile / 2});
  }

  /// Enough for several tiles and several workers.
  std::size_t long_length() const { return 5 * scan_policy(target, "int", false).tile_size() + 13; }
};

/// The path of a scan whose outputs overwrite the inputs this many indices away.
inline std::string path_at(std::size_t distance) {
  return distance == 0 ? "direct" : distance <= detail::scan_edge ? "edges" : "staged";
}

inline ScanSpec int_sum(const Snippet& arguments, const Snippet& input, const Snippet& output) {
  return {.arguments = arguments,
          .dtype = "int",
          .input_expr = input,
          .scan_expr = "a + b",
          .neutral = "0",
          .output_statement = output};
}

inline Ints running_sums(Ints values) {
  std::inclusive_scan(values.begin(), values.end(), values.begin());
  return values;
}

/// Moves each item one place on, with the neutral in front: what `prev_item` gives.
template <class T>
std::vector<T> shifted(std::vector<T> items, T neutral) {
  items.insert(items.begin(), neutral);
  items.pop_back();
  return items;
}

constexpr Affine identity{1, 0};
constexpr const char* compose_expr = "(Affine){a.scale * b.scale, a.shift * b.scale + b.shift}";
inline Affine compose(Affine a, Affine b) { return {a.scale * b.scale, a.shift * b.scale + b.shift}; }

/// Odd scales lose no bits, so every element bears on all later results.
inline std::vector<Affine> random_maps(std::size_t count) {
  std::vector<Affine> maps;
  for (const cl_uint bits : random_values<cl_uint>(count, 5, 0, ~0U)) maps.push_back({bits | 1U, bits >> 7U});
  return maps;
}

}  // namespace clsplice::test
