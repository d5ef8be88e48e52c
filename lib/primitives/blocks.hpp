// What the work-group blocks of templates/block/ need from a recipe.
#pragma once

#include "codegen/prelude.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {

/// The switches of the user's operator, whose prefix is `cls`.
inline void define_operator(Recipe& recipe, const DType& dtype, bool is_segmented) {
  recipe.define("cls_rounds", may_round(dtype));
  recipe.define("cls_is_segmented", is_segmented);
  recipe.define("cls_flag", word_type(dtype.alignment()));
}

/// For a program that takes `Launcher::tile_states`. It comes after the recipe's policy.
inline void add_tile_states(Recipe& recipe) {
  recipe.define("CLS_WINDOW", std::min(recipe.policy.window, recipe.policy.group_size));
  recipe.add_kernels("primitives/clear.cl", {"reset"});
}

inline void define_digits(Recipe& recipe) {
  recipe.define("CLS_DIGIT_BITS", recipe.policy.digit_bits);
  recipe.define("CLS_BINS", 1 << recipe.policy.digit_bits);
}

}  // namespace clsplice::detail
