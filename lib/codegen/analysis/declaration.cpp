#include "codegen/analysis/declaration.hpp"

#include <algorithm>
#include <span>

namespace clsplice::detail {
namespace {

bool is_qualifier(const Token& token) {
  return token.is_any({"const", "volatile", "restrict", "global", "__global", "constant", "__constant"});
}

std::string type_name(std::span<const Token> words) {
  std::string name;
  for (const Token& word : words) {
    if (!is_qualifier(word)) name += (name.empty() ? "" : " ") + word.text;
  }
  return name;
}

DType type_called(const UserCode& code, std::string name) {
  constexpr int most_typedefs = 16;
  const auto& typedefs = code.survey.file_scope->typedefs;
  for (int step = 0; step < most_typedefs; ++step) {
    if (const auto alias = code.type_aliases.find(name); alias != code.type_aliases.end()) return alias->second;
    if (const auto record = std::ranges::find(code.records, name, &DType::name); record != code.records.end())
      return *record;
    for (const Parameter& parameter : code.parameters) {
      if (parameter.dtype.name() == name) return parameter.dtype;
    }
    const auto found = typedefs.find(name);
    if (found == typedefs.end()) break;
    name = type_name(found->second);
  }
  const DType dtype(name);
  return dtype.kind() == DType::Kind::structure ? DType() : dtype;  // The program may have its own of that name.
}

}  // namespace

std::optional<Declaration> read_declaration(const UserCode& code, const Tokens& tokens) {
  if (tokens.size() < 2 || !tokens.back().is_identifier()) return std::nullopt;
  const auto name = tokens.end() - 1;
  const auto star = std::ranges::find_if_not(tokens.begin(), name, &Token::is_identifier);
  if (star != name && !(star->is("*") && std::all_of(star + 1, name, is_qualifier))) return std::nullopt;
  const std::span<const Token> words(tokens.begin(), star);
  return Declaration{name->text, type_called(code, type_name(words)), star != name,
                     std::ranges::count(words, "const", &Token::text) != 0};
}

}  // namespace clsplice::detail
