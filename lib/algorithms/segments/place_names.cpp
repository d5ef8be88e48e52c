#include "algorithms/segments/place_names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clsplice::detail {
namespace {

/// Whether a macro that stands outside all braces has the name in its body or its arguments, and so may declare it.
bool is_in_outer_macro(const Survey& survey, const std::string& text, const std::string& name) {
  int braces = 0;
  int brackets = 0;
  bool follows_macro = false;
  for (const Token& token : lex(text).code) {
    (token.is_any({"{", "}"}) ? braces : brackets) += token.nesting();
    const auto macro = braces == 0 ? survey.macros.find(token.text) : survey.macros.end();
    const bool is_macro = macro != survey.macros.end();
    if ((follows_macro && token.is(name)) || (is_macro && std::ranges::count(macro->second, name, &Token::text) != 0))
      return true;
    if (brackets == 0) follows_macro = is_macro;
  }
  return false;
}

/// Code that escapes the survey might declare it.
bool is_ours_to_give(const UserCode& code, const NameSet& taken, const std::string& name) {
  const Survey& survey = code.survey;
  return survey.identifiers.contains(name) && !survey.is_incomplete && !taken.contains(name) &&
         !code.parameter_index(name) && !survey.declared_names.contains(name) && !survey.macros.contains(name) &&
         !code.type_aliases.contains(name) && std::ranges::count(code.records, name, &DType::name) == 0 &&
         !is_in_outer_macro(survey, code.preamble, name) &&
         std::ranges::none_of(survey.headers,
                              [&](const NamedText& header) { return is_in_outer_macro(survey, header.text, name); });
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
