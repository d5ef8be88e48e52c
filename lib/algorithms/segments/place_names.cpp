#include "algorithms/segments/place_names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clsplice::detail {
namespace {

/// The survey knows the usual declarations. Here any mention outside all braces counts, unless it is a parameter's; and
/// any at all if the braces do not balance, as when each branch of an `#if` opens a function.
bool may_declare(const Survey& survey, const std::string& text, const std::string& name) {
  const Tokens tokens = lex(text).code;
  int braces = 0;
  int brackets = 0;
  bool follows_macro = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    (token.is_any({"{", "}"}) ? braces : brackets) += token.nesting();
    if (braces != 0) continue;
    const auto macro = survey.macros.find(token.text);
    const bool is_macro = macro != survey.macros.end();
    if (is_macro && std::ranges::count(macro->second, name, &Token::text) != 0) return true;
    if (token.is(name) && (brackets == 0 || follows_macro || tokens[at - 1].is("("))) return true;
    if (brackets == 0) follows_macro = is_macro;
  }
  return braces != 0 && std::ranges::count(tokens, name, &Token::text) != 0;
}

/// Not if only the preamble's functions have it.
bool may_reach_snippets(const UserCode& code, const std::string& name) {
  const auto has_name = [&](const Tokens& tokens) { return std::ranges::count(tokens, name, &Token::text) != 0; };
  const auto may_have_name = [&](const NamedText& snippet) {
    const LexedText lexed = lex(snippet.text);
    return has_name(lexed.code) || !lexed.directives.empty();
  };
  return std::ranges::any_of(code.snippets, may_have_name) ||
         std::ranges::any_of(code.survey.macros, [&](const auto& macro) { return has_name(macro.second); });
}

/// Code that escapes the survey might declare it.
bool is_ours_to_give(const UserCode& code, const NameSet& taken, const std::string& name) {
  const Survey& survey = code.survey;
  return survey.identifiers.contains(name) && may_reach_snippets(code, name) && !survey.is_incomplete &&
         !taken.contains(name) && !code.parameter_index(name) && !survey.declared_names.contains(name) &&
         !survey.macros.contains(name) && !code.type_aliases.contains(name) &&
         std::ranges::count(code.records, name, &DType::name) == 0 && !may_declare(survey, code.preamble, name) &&
         std::ranges::none_of(survey.headers,
                              [&](const NamedText& header) { return may_declare(survey, header.text, name); });
}

}  // namespace

PlaceNames::PlaceNames(const UserCode& code, const NameSet& taken)
    : has_segment_(is_ours_to_give(code, taken, "segment")), has_position_(is_ours_to_give(code, taken, "j")) {}

std::vector<Hook> PlaceNames::declared(std::vector<Hook> hooks, std::string_view segment,
                                       std::string_view position) const {
  for (Hook& hook : hooks) {
    if (!hook.operand_names().contains("i")) continue;
    if (has_segment_) hook.body.insert(hook.body.begin(), {fmt::format("  const long segment = {};", segment)});
    if (has_position_) hook.body.insert(hook.body.begin(), {fmt::format("  const long j = {};", position)});
  }
  return hooks;
}

std::vector<Hook> PlaceNames::in_whole(std::vector<Hook> hooks) const { return declared(std::move(hooks), "0", "i"); }

std::vector<Hook> PlaceNames::in_segments(std::vector<Hook> hooks) const {
  for (Hook& hook : hooks) {
    if (hook.operand_names().contains("i"))
      hook.operands.insert(hook.operands.begin(), {{"long", "cls_segment"}, {"long", "cls_j"}});
  }
  return declared(std::move(hooks), "cls_segment", "cls_j");
}

}  // namespace clsplice::detail
