// Host values as scalar kernel arguments.
#pragma once

#include <optional>
#include <string>

#include "clsplice/argument.hpp"
#include "codegen/parameters.hpp"
#include "runtime/programs/kernel.hpp"

namespace clsplice::detail {

/// Nothing if the value does not fit: an integer must be kept exactly, a float may round but not overflow.
/// The result may borrow from `value`.
std::optional<KernelArgument> convert_scalar(const Argument::Value& value, const Parameter& parameter);

/// For messages: "2.5", "an array of float".
std::string describe(const Argument::Value& value);

}  // namespace clsplice::detail
