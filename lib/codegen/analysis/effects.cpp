#include "codegen/analysis/effects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <span>

#include "codegen/analysis/pointers.hpp"
#include "codegen/analysis/readings.hpp"
#include "codegen/analysis/sure_uses.hpp"
#include "codegen/analysis/token_view.hpp"

namespace clsplice::detail {
namespace {

/// These can make a writable pointer without spelling its type.
bool may_forge_pointer(const Token& token) {
  return token.is_any({"asm", "typeof"}) || (is_reserved(token) && is_beyond_plain_c(token));
}

class Analysis {
 public:
  Analysis(const UserCode& user, std::string_view snippet, const NameSet& operands, std::string_view index)
      : user_(user),
        survey_(user.survey),
        operands_(operands),
        index_(index),
        lexed_(lex(snippet)),
        readings_(readings_of(lexed_, survey_.macro_states)) {}

  Effects run() const {
    Effects effects = possible_effects();
    if (!operands_.contains(index_) || lexed_.has_odd_spellings) return effects;
    for (const std::string& name : surely_indexed(user_, readings_, index_)) {
      if (!operands_.contains(name)) effects.arrays[*user_.parameter_index(name)].surely_at_i = true;
    }
    return effects;
  }

  NameSet sure_names() const {
    // Statements may declare their own.
    const auto has_statements = [](const Tokens& reading) {
      return std::ranges::count(reading, ";", &Token::text) != 0;
    };
    if (!find_doubt().empty() || std::ranges::any_of(readings_, has_statements)) return {};
    NameSet names = free_names(readings_.front());
    for (const Tokens& reading : std::span(readings_).subspan(1))
      std::erase_if(names, [others = free_names(reading)](const std::string& name) { return !others.contains(name); });
    return names;
  }

  std::optional<NameSet> possible_names() const {
    if (!find_doubt().empty()) return std::nullopt;
    NameSet names;
    for (const Tokens& reading : readings_) names.merge(free_names(reading));
    return names;
  }

 private:
  static NameSet free_names(const Tokens& reading) {
    const TokenView tokens(reading, [](const Token&) { return false; });
    NameSet names;
    for (TokenView::Position at = 0; at < tokens.size(); ++at) {
      if (tokens[at].is_identifier() && !tokens.is_member(at)) names.insert(tokens[at].text);
    }
    return names;
  }

  Effects possible_effects() const {
    const std::size_t count = user_.parameters.size();
    Effects effects{.arrays = std::vector<ArrayUse>(count), .doubt = find_doubt()};
    effects.may_print = survey_.identifiers.contains("printf") && (!effects.doubt.empty() || may_reach_printf());
    bool may_drop_const = survey_.may_drop_const || std::ranges::any_of(lexed_.code, is_storing_function);
    std::set<std::size_t> escaped;
    if (effects.doubt.empty()) {
      for (const Tokens& reading : readings_) {
        PointerUses uses = follow_pointers(user_, reading, operands_, index_);
        effects |= {.arrays = std::move(uses.arrays)};
        escaped.merge(uses.escaped);
      }
      // A writable pointer can be made to point where a `const` one does.
      may_drop_const |= std::ranges::any_of(escaped, [&](std::size_t at) { return !user_.parameters[at].is_const; });
    } else {
      may_drop_const |= std::ranges::any_of(lexed_.code, may_forge_pointer);
      for (std::size_t at = 0; at < count; ++at) {
        if (user_.parameters[at].is_array && !operands_.contains(user_.parameters[at].name)) escaped.insert(at);
      }
    }
    for (const std::size_t at : escaped) {
      const Parameter& parameter = user_.parameters[at];
      const bool is_writable = !parameter.is_const || (may_drop_const && !parameter.in_constant_memory);
      effects.arrays[at] |= {.may_read = true, .may_write = is_writable, .reach = Reach::anywhere()};
    }
    return effects;
  }

  /// Code at file scope that was not understood may be called.
  bool may_reach_printf() const {
    const auto leads_there = [&](const Tokens& tokens) { return survey_.may_lead_to(tokens, "printf"); };
    return std::ranges::any_of(readings_, leads_there) || leads_there(survey_.file_scope->other_words);
  }

  bool may_be_unseen_macro(const Token& token) const {
    return survey_.is_incomplete && token.is_identifier() && !is_keyword(token.text) &&
           !operands_.contains(token.text) && !user_.parameter_index(token.text);
  }

  std::string find_doubt() const {
    if (!lexed_.directives.empty()) return "it has preprocessor lines";
    if (lexed_.has_odd_spellings) return "it has digraphs";
    if (user_.options.mentions("++")) return "it is C++, which has references";
    if (operands_.contains(index_) && survey_.macros.contains(index_))
      return fmt::format("'{}' is also a macro", index_);
    for (const Parameter& parameter : user_.parameters) {
      if (survey_.macros.contains(parameter.name)) return fmt::format("'{}' is also a macro", parameter.name);
    }
    for (const Token& token : lexed_.code) {
      if (may_be_unseen_macro(token)) return fmt::format("'{}' may be a macro from an unseen header", token.text);
    }
    if (readings_.empty()) return "its macros have too many meanings";
    // The outcome may depend on macros that only the compiler knows.
    if (survey_.may_lead_to(lexed_.code, "##")) return "its macros paste tokens";
    for (const Tokens& reading : readings_) {
      if (!has_balanced_brackets(reading)) return "its brackets do not balance";
      if (const auto word = std::ranges::find_if(reading, is_beyond_plain_c); word != reading.end())
        return fmt::format("it uses '{}'", word->text);
    }
    return {};
  }

  const UserCode& user_;
  const Survey& survey_;
  const NameSet& operands_;
  std::string_view index_;
  const LexedText lexed_;
  const std::vector<Tokens> readings_;
};

}  // namespace

Effects& Effects::operator|=(const Effects& other) {
  arrays.resize(other.arrays.size());
  for (std::size_t index = 0; index < arrays.size(); ++index) arrays[index] |= other.arrays[index];
  if (doubt.empty()) doubt = other.doubt;
  may_print |= other.may_print;
  return *this;
}

Effects effects_of(const UserCode& code, std::string_view snippet, const NameSet& operands, std::string_view index) {
  return Analysis(code, snippet, operands, index).run();
}

NameSet names_in(const UserCode& code, std::string_view snippet) {
  return Analysis(code, snippet, {}, "i").sure_names();
}

std::optional<NameSet> possible_names_in(const UserCode& code, std::string_view snippet) {
  return Analysis(code, snippet, {}, "i").possible_names();
}

}  // namespace clsplice::detail
