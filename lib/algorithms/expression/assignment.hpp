// An expression as a map into an array.
#pragma once

#include "clsplice/expr.hpp"
#include "runtime/launch/command_list.hpp"

namespace clsplice::detail {

/// `value` has the target's type, and broadcasts to its shape.
void append_assignment(CommandList& commands, const Array& target, const Expr& value);

/// Returns a new array, which is counted if the expression is.
Array append_evaluation(CommandList& commands, const Expr& value, bool is_scratch = false);

}  // namespace clsplice::detail
