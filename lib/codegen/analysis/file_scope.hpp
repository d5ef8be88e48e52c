// The functions and typedefs of the preamble and its headers, where it is sure how every compiler reads them.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "codegen/analysis/conditionals.hpp"

namespace clsplice::detail {

/// With its macros expanded, but for those that stand for unknown numbers.
struct Function {
  std::vector<Tokens> parameters{};
  Tokens body{};
};

struct FileScope {
  std::map<std::string, Function, std::less<>> functions{};
  std::map<std::string, Tokens, std::less<>> typedefs{};  ///< Those that give a name to mere words.
  Tokens other_words{};                                   ///< Of all code but those functions, once each.

  /// Null if there is none of that name.
  const Function* function(std::string_view name) const {
    const auto found = functions.find(name);
    return found != functions.end() ? &found->second : nullptr;
  }
};

class FileScopeReader {
 public:
  /// Takes the code between two preprocessor lines. `conditionals` have followed all earlier ones.
  void add(std::span<const Token> code, const Conditionals& conditionals);
  FileScope finish();

 private:
  void note_words(std::span<const Token> code);

  Tokens code_;  // Expanded, with a gap in place of whatever is unsure.
  NameSet other_words_;
  std::size_t budget_ = std::size_t{1} << 20;  // For all expansions.
};

}  // namespace clsplice::detail
