// The user's macros, expanded as a C preprocessor would.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codegen/analysis/tokens.hpp"

namespace clsplice::detail {

struct MacroDefinition {
  bool takes_arguments = false;
  bool is_variadic = false;  ///< The last parameter takes all the remaining arguments.
  std::vector<std::string> parameters{};
  Tokens body{};
};

/// `directive` is `define`, a name, and the rest of the line.
MacroDefinition parse_definition(const Tokens& directive);

/// Null for a word that is to stay as it is.
using MacroLookup = std::function<const MacroDefinition*(const std::string& word)>;

/// Each token that is moved costs one of the `budget`. Nothing if that runs out, or a macro is called wrongly.
std::optional<Tokens> expand(std::span<const Token> tokens, const MacroLookup& lookup, std::size_t& budget);

}  // namespace clsplice::detail
