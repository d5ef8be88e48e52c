// What the tunables of the merges share.
#pragma once

#include "algorithms/tunable.hpp"

namespace clsplice::detail {

/// `others` follow those of the tile under a GPU strategy.
Knobs merging_knobs(const Target& target, const Knobs& others);

/// The order of a tuning case's type: by the first lane, if it has several.
Snippet tuning_order(const DType& dtype);

}  // namespace clsplice::detail
