// One look at everything the user wrote, included headers too.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "codegen/tokens.hpp"

namespace clsplice::detail {

/// A field of a spec, or a header, under the name that messages give it.
struct NamedText {
  std::string name{};
  std::string text{};
};

using NameSet = std::set<std::string, std::less<>>;

struct Survey {
  NameSet identifiers{};
  /// Each name that is defined or undefined, with the bodies of all its definitions run together.
  /// A macro's own parameters appear there as `0`.
  std::map<std::string, Tokens, std::less<>> macros{};
  /// The functions, constants and typedefs that the user's code declares.
  NameSet declared_names{};
  NameSet declared_tags{};  ///< Each `struct Tag { ... }`.
  std::vector<NamedText> headers{};
  std::string header_digest{};  ///< Of which are found, and what they hold. Empty if none is named.
  /// Some code escapes this survey: a header that was not found, or digraphs.
  bool is_incomplete = false;
  /// A macro names a header, so it cannot be known whether that has changed.
  bool has_computed_include = false;
  /// A pointer to writable global memory is spelled somewhere, so a `const` could be cast away.
  bool may_drop_const = false;

  bool declares(const std::string& name) const { return declared_names.contains(name) || declared_tags.contains(name); }
};

/// Looks for headers beside the one that includes them, in the working directory, then in `include_dirs`.
/// @throws BuildError for a comment that never ends, or for brackets or headers beyond the limits.
Survey survey(const std::vector<NamedText>& texts, const std::vector<std::filesystem::path>& include_dirs);

}  // namespace clsplice::detail
