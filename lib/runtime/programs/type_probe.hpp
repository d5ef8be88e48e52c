// Asks the compiler what a type of the preamble is. Only it can see through conditionals, macros and headers.
#pragma once

#include <string>
#include <vector>

#include "runtime/context/context_state.hpp"

namespace clsplice::detail {

/// A built-in type, one of the code's structs, or else an opaque type of the right size. Runs no snippet.
/// @throws ArgumentError if the devices disagree, BuildError if the name is no type.
DType probe_type(ContextState& state, const std::vector<Target>& targets, const UserCode& code,
                 const std::string& name);

}  // namespace clsplice::detail
