// What warming needs of the functions of Segments.
#pragma once

#include "runtime/context/context_state.hpp"

namespace clsplice::detail {

struct SegmentTypes {
  DType sizes_dtype{};  ///< Given to `from_sizes`. Left out for the other functions.
  DType index_dtype{};

  friend bool operator==(const SegmentTypes&, const SegmentTypes&) = default;
};

/// Builds all that Segments' own functions need for these types.
void build_segment_tables(ContextState& state, const SegmentTypes& types);

}  // namespace clsplice::detail
