#include "codegen/analysis/file_scope.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "codegen/analysis/token_view.hpp"

namespace clsplice::detail {
namespace {

constexpr const char* gap = "@";  // No token of C.

/// What a paste gives may depend on macros that only the compiler knows.
bool pastes(const MacroDefinition& macro) { return std::ranges::count(macro.body, "##", &Token::text) != 0; }

/// The closing brace of the function whose name is here, if that is one.
std::optional<TokenView::Position> end_of_function(const TokenView& code, TokenView::Position name) {
  if (!code[name].is_identifier() || !code[name + 1].is("(") || is_keyword(code[name].text) || is_reserved(code[name]))
    return std::nullopt;
  const TokenView::Position open = code.partner_of(name + 1) + 1;
  if (!code[open].is("{") || !code[code.partner_of(open)].is("}")) return std::nullopt;
  return code.partner_of(open);
}

void note_typedef(std::span<const Token> after_keyword, FileScope& scope) {
  const auto is_type_word = [](const Token& token) { return token.is_identifier() && !token.is("typedef"); };
  const auto end = std::ranges::find_if_not(after_keyword, is_type_word);
  if (end == after_keyword.begin() || end == after_keyword.end() || !end->is(";")) return;
  const auto [known, is_new] = scope.typedefs.try_emplace(end[-1].text, after_keyword.begin(), end - 1);
  if (!is_new) known->second.clear();
}

}  // namespace

void FileScopeReader::add(std::span<const Token> code, const Conditionals& conditionals) {
  if (conditionals.is_left_out()) return;
  const MacroDefinition unsure{.body = {{Token::Kind::punctuator, gap}}};
  const MacroLookup lookup = [&](const std::string& word) -> const MacroDefinition* {
    const auto found = conditionals.states().find(word);
    if (found == conditionals.states().end()) return nullptr;
    const MacroDefinition* macro = found->second.only_definition();
    if (macro != nullptr ? !pastes(*macro) : !found->second.may_change_code()) return macro;
    other_words_.insert(word);
    return &unsure;
  };
  std::optional<Tokens> expanded = conditionals.is_sure() ? expand(code, lookup, budget_) : std::nullopt;
  if (!expanded) note_words(code);
  std::ranges::move(std::move(expanded).value_or(unsure.body), std::back_inserter(code_));
}

FileScope FileScopeReader::finish() {
  FileScope scope;
  const TokenView code(code_, {});
  const auto tokens_of = [&](TokenView::Span span) {
    return Tokens(code_.begin() + span.first, code_.begin() + span.last + 1);
  };
  TokenView::Position next_gap = -1;
  for (TokenView::Position at = 0; at < code.size(); ++at) {
    if (next_gap < at) next_gap = std::ranges::find(code_.begin() + at, code_.end(), gap, &Token::text) - code_.begin();
    const std::optional<TokenView::Position> end = end_of_function(code, at);
    if (end && *end < next_gap && scope.function(code[at].text) == nullptr) {
      Function& function = scope.functions[code[at].text];
      for (const TokenView::Span span : code.arguments(at + 1)) function.parameters.push_back(tokens_of(span));
      function.body = tokens_of({code.partner_of(*end), *end});
      at = *end;
    } else if (code[at].is("typedef")) {
      note_typedef({code_.begin() + at + 1, code_.end()}, scope);
    } else {
      note_words({&code[at], 1});
    }
  }
  for (const std::string& word : other_words_) scope.other_words.push_back({Token::Kind::identifier, word});
  return scope;
}

void FileScopeReader::note_words(std::span<const Token> code) {
  for (const Token& token : code) {
    if (token.is_identifier()) other_words_.insert(token.text);
  }
}

}  // namespace clsplice::detail
