// The types of a function's parameters, as far as their tokens tell.
#pragma once

#include <optional>
#include <string_view>

#include "codegen/user_code.hpp"

namespace clsplice::detail {

struct Declaration {
  std::string_view name;
  DType dtype;  ///< Of the value, or of what it points to. Its size is 0 if it is not known.
  bool is_pointer;
  bool is_const;  ///< Likewise.
};

/// Nothing unless the tokens are words and at most one `*`. They must outlive the result.
std::optional<Declaration> read_declaration(const UserCode& code, const Tokens& tokens);

}  // namespace clsplice::detail
