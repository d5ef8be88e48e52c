// Follows the arrays' pointers through a snippet, and into the preamble's functions.
#pragma once

#include <cstddef>
#include <set>
#include <string_view>
#include <vector>

#include "codegen/analysis/array_use.hpp"
#include "codegen/user_code.hpp"

namespace clsplice::detail {

struct PointerUses {
  std::vector<ArrayUse> arrays;     ///< One for each parameter: what is done in plain sight.
  std::set<std::size_t> escaped{};  ///< The parameters whose pointers get out of sight.
};

/// `reading` is plain C with no macros. The rest is as for `effects_of`.
PointerUses follow_pointers(const UserCode& code, const Tokens& reading, const NameSet& operands,
                            std::string_view index);

}  // namespace clsplice::detail
