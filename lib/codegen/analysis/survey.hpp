// One look at everything the user wrote, included headers too.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "codegen/analysis/conditionals.hpp"
#include "codegen/analysis/file_scope.hpp"

namespace clsplice::detail {

/// A field of a spec, or a header, under the name that messages give it.
struct NamedText {
  std::string name{};
  std::string text{};
};

/// Lines that stand for those of a text, from `first_line` on.
struct Passage {
  std::shared_ptr<const NamedText> origin;
  int first_line;
  std::string lines;
};

struct Survey {
  NameSet identifiers{};
  /// Each name that is defined or undefined, with the bodies of all its definitions run together.
  /// A macro's own parameters appear there as `0`.
  std::map<std::string, Tokens, std::less<>> macros{};
  MacroStates macro_states{};  ///< What they may mean in a snippet.
  NameSet typedef_words{};     ///< The names that typedefs declare, and the words around those.
  bool has_typedef_in_macro = false;
  /// The functions, constants and typedefs that the user's code declares.
  NameSet declared_names{};
  NameSet declared_tags{};  ///< Each `struct Tag { ... }`.
  std::shared_ptr<const FileScope> file_scope = std::make_shared<const FileScope>();
  std::vector<NamedText> headers{};
  std::string header_digest{};  ///< Of which are found, and what they hold. Empty if none is named.
  /// By the name of each text that names headers: that text with the headers in place, so that no build reads a file.
  std::map<std::string, std::vector<Passage>, std::less<>> spliced{};
  /// Some code escapes this survey: a header that was not found, digraphs, or a macro that a `_Pragma` restores.
  bool is_incomplete = false;
  /// Only the compiler can tell which headers are read, as when its own macros choose one. Then none is spliced.
  bool has_computed_include = false;
  /// Some code could get around a `const`: it spells a pointer to writable global memory, or passes one on unchecked.
  bool may_drop_const = false;

  void leave_headers_to_compiler() {
    spliced.clear();
    has_computed_include = is_incomplete = may_drop_const = true;
  }
  bool names_headers() const { return has_computed_include || !header_digest.empty(); }
  bool declares(const std::string& name) const { return declared_names.contains(name) || declared_tags.contains(name); }
  /// Whether the tokens may lead to this one, through any macros and functions.
  bool may_lead_to(const Tokens& tokens, std::string_view wanted) const;
};

/// The built-in functions that store through a pointer. C lets them take a `const` one, with a mere warning.
bool is_storing_function(const Token& token);

/// The texts called "options" and "preamble" are at file scope, in the order given; the others are snippets.
/// @throws BuildError for a comment that never ends, or for brackets or headers beyond the limits.
Survey survey(const std::vector<NamedText>& texts, const std::vector<std::filesystem::path>& include_dirs);

}  // namespace clsplice::detail
