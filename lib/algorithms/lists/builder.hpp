// The algorithm behind ListOfListsBuilder.
#pragma once

#include "clsplice/lists.hpp"
#include "runtime/context/context_state.hpp"

namespace clsplice::detail {

/// Builds all that a builder of this spec needs.
void build_list_builder(ContextState& state, const ListBuilderSpec& spec);

}  // namespace clsplice::detail
