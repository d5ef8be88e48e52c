// The arrays that every run of a snippet touches at its index, and whose lengths can therefore be checked. A call is
// refused on this ground, so every doubt errs towards "none".
#pragma once

#include <string_view>

#include "codegen/user_code.hpp"

namespace clsplice::detail {

/// The names of those arguments. It holds for every meaning that a macro may have, and every branch of an `#if`.
NameSet surely_indexed(const UserCode& code, const LexedText& snippet, std::string_view index);

}  // namespace clsplice::detail
