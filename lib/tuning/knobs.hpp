// What may be tuned, and to which values. The sweep tries no others, and a file may hold no others.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "primitives/tuning.hpp"

namespace clsplice::detail {

/// By Tunable.
inline constexpr std::array<std::string_view, 7> tunable_names{"map",    "reduce", "scan",      "segmented_scan",
                                                               "select", "sort",   "sort_pairs"};

inline std::string_view name_of(Tunable kernel) { return tunable_names.at(static_cast<std::size_t>(kernel)); }

/// Every kernel with every size that it has, the most used sizes first.
std::vector<Tuning::Key> tunable_keys();

struct Knob {
  std::string_view name;
  std::size_t Policy::*field;
  std::vector<std::size_t> values;  ///< Ascending.
};

std::vector<Knob> knobs_of(Tunable kernel, Strategy strategy);

/// An unsigned type of that size, which is one of `tuned_sizes`.
DType unsigned_type(std::size_t size);

/// The shape that the target gives that kernel, with each knob on one of its values.
Policy policy_in_use(const Target& target, Tuning::Key key);

/// The shapes that differ by a turn of one knob, or that trade work-items against items; the nearest first.
std::vector<Policy> neighbours_of(const Policy& shape, const std::vector<Knob>& knobs);

/// "{ group_size = 256, items = 31 }".
std::string to_string(const Policy& shape, const std::vector<Knob>& knobs);

}  // namespace clsplice::detail
