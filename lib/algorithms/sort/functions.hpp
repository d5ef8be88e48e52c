// What the sorts that take their types from their arrays are built from.
#pragma once

#include "runtime/context/context_state.hpp"

namespace clsplice::detail {

/// Each function uses the fields that apply to it.
struct SortTypes {
  DType key_dtype{};
  DType value_dtype{};  ///< Of KeyValueSorter's values, or BitonicSort's payload.
  DType index_dtype{};  ///< Of argsort's indices, or KeyValueSorter's starts.
};

// Each builds all that its function needs for these types, at any length.
void build_sort(ContextState& state, const SortTypes& types);
void build_argsort(ContextState& state, const SortTypes& types);
void build_key_value_sort(ContextState& state, const SortTypes& types);
void build_bitonic_sort(ContextState& state, const SortTypes& types);

}  // namespace clsplice::detail
