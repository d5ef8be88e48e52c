// A *reading* of a snippet is what the compiler may see of it: one branch of each `#if`, one meaning of each macro.
#pragma once

#include <vector>

#include "codegen/analysis/conditionals.hpp"

namespace clsplice::detail {

/// All of them, or none if they cannot all be told. A macro for an unknown number stays a name.
std::vector<Tokens> readings_of(const LexedText& snippet, const MacroStates& macros);

}  // namespace clsplice::detail
