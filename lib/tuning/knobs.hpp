// The rows that may be tuned, and the turns of their knobs.
#pragma once

#include "algorithms/descriptor.hpp"

namespace clsplice::detail {

/// The most used first.
inline constexpr std::array<std::size_t, 5> tuned_sizes{4, 8, 1, 2, 16};

/// One kernel, for one size of element.
struct TunedRow {
  const Tunable* kernel;
  std::size_t size;

  std::string_view name() const { return kernel->table->name; }
  std::pair<std::string_view, std::size_t> key() const { return {name(), size}; }
  /// An unsigned type of that size.
  DType dtype() const {
    return size > sizeof(cl_ulong) ? DType("uint4") : builtin_type(Kind::unsigned_integer, size, 1);
  }
};

/// Of every kernel, by `tuned_sizes`.
std::vector<TunedRow> tuned_rows();
/// Why no kernel has that name; empty if one has.
std::string objection_to_kernel(std::string_view name);

/// The row that the target has, with each knob on the value nearest below what the device's limits leave of it.
Policy policy_in_use(const Target& target, TunedRow row);
/// The target, tuned in that row alone.
Target with_policy(const Target& target, TunedRow row, const Policy& policy);

/// The policies that differ by a turn of one knob, or that trade work-items against items; the nearest first.
std::vector<Policy> neighbours_of(const Policy& policy, const Knobs& knobs);

/// "{ group_size = 256, items = 31 }".
std::string to_string(const Policy& policy, const Knobs& knobs);

}  // namespace clsplice::detail
