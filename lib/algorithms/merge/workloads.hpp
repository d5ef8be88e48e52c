// What the tunables of the merges share.
#pragma once

#include "algorithms/tunable.hpp"

namespace clsplice::detail {

Knobs merging_knobs(const Target& target);

/// The order of a tuning case's type: by the first lane, if it has several.
Snippet tuning_order(const DType& dtype);

}  // namespace clsplice::detail
