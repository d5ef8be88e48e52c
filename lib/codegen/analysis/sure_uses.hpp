// The arrays that every run of a snippet touches at its index, and whose lengths can therefore be checked. A call is
// refused on this ground, so every doubt errs towards "none".
#pragma once

#include <string_view>
#include <vector>

#include "codegen/user_code.hpp"

namespace clsplice::detail {

/// The names of those arguments. It holds for each of the snippet's readings.
NameSet surely_indexed(const UserCode& code, const std::vector<Tokens>& readings, std::string_view index);

}  // namespace clsplice::detail
