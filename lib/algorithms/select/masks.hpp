#pragma once

#include "algorithms/select/sieve.hpp"

namespace clsplice::detail {

/// As `read_select_call`, for a predicate that is a mask.
std::pair<SelectSpec, std::vector<Argument>> read_masked_call(CommandList& commands, Selection selection,
                                                              const Array& ary, const Expr& mask,
                                                              const SelectCall& call);

}  // namespace clsplice::detail
