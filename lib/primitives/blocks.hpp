// What the work-group blocks of templates/block/ need from a recipe.
#pragma once

#include "codegen/prelude.hpp"
#include "core/check.hpp"
#include "core/device_facts.hpp"
#include "core/types.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {

/// The switches of the user's operator, whose prefix is `cls`.
inline void define_operator(Recipe& recipe, const DType& dtype, bool is_segmented) {
  recipe.define("cls_rounds", may_round(dtype));
  recipe.define("cls_is_segmented", is_segmented);
  recipe.define("cls_flag", word_type(dtype.alignment()));
}

/// For values that a group scans. If `is_paired`, each goes in a struct with a flag or a count.
/// @throws ArgumentError if the device could get that wrong.
inline void require_scannable(const DeviceFacts& device, const DType& dtype, bool is_paired) {
  constexpr Quirk quirk = Quirk::miscompiles_narrow_members;
  if (device.has(quirk) && (is_paired || !dtype.members().empty()) && has_narrow_part(dtype))
    refuse("values of type {} cannot be combined this way on {}: {}", dtype.name(), device.name, reason_for(quirk));
}

/// Whether a CPU's workers can hand such values to each other. That takes many copies, which wide ones have no stack
/// for.
inline bool posts_on_cpu(const DeviceFacts& device, const DType& dtype) {
  return device.has_long_atomics && dtype.size() <= 4096;
}

/// For a program that takes `Launcher::tile_states`. It comes after the recipe's policy.
inline void add_tile_states(Recipe& recipe) { recipe.add_kernels("primitives/clear.cl", {"reset"}); }

inline void define_digits(Recipe& recipe) {
  recipe.define("CLS_DIGIT_BITS", recipe.policy.digit_bits);
  recipe.define("CLS_BINS", 1 << recipe.policy.digit_bits);
}

}  // namespace clsplice::detail
