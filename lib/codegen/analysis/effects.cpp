#include "codegen/analysis/effects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>

#include "codegen/analysis/sure_uses.hpp"
#include "codegen/analysis/token_view.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

/// Compiler extensions, and the names under which generated code holds the arguments.
bool is_beyond_plain_c(const Token& token) {
  if (!token.is_identifier() || token.is_any({"__global", "__constant", "__private"})) return false;
  if (is_search_helper(token.text) || is_atomic_helper(token.text)) return false;
  return is_reserved(token) || token.is_any({"asm", "typeof", "USER_ARGS"}) || is_generated_name(token.text);
}

/// These can make a writable pointer without spelling its type.
bool may_forge_pointer(const Token& token) {
  return token.is_any({"asm", "typeof"}) || (is_reserved(token) && is_beyond_plain_c(token));
}

/// An array within an element decays to a pointer with no `&` in sight.
bool may_hold_arrays(const DType& dtype) {
  return dtype.kind() == Kind::opaque || std::ranges::any_of(dtype.members(), [](const StructMember& member) {
           return !member.extents.empty() || may_hold_arrays(member.dtype);
         });
}

class Analysis {
 public:
  Analysis(const UserCode& user, std::string_view snippet, const NameSet& operands, std::string_view index)
      : user_(user),
        operands_(operands),
        index_(index),
        lexed_(lex(snippet)),
        code_(view_of_tokens(lexed_.code)),
        may_drop_const_(user.survey.may_drop_const || std::ranges::any_of(lexed_.code, is_storing_function)) {
    for (const Parameter& parameter : user.parameters) {
      indices_.emplace(parameter.name, holds_arrays_.size());
      holds_arrays_.push_back(may_hold_arrays(parameter.dtype));
    }
  }

  Effects run() {
    Effects effects = possible_effects();
    if (!operands_.contains(index_)) return effects;
    for (const std::string& name : surely_indexed(user_, lexed_, index_)) {
      const std::optional<std::size_t> index = array_named({Token::Kind::identifier, name});
      if (index) effects.arrays[*index] |= {.is_used = true, .surely_at_i = true};
    }
    return effects;
  }

 private:
  TokenView view_of_tokens(const Tokens& tokens) const {
    return {tokens,
            [this](const Token& word) { return word.is("0") || is_macro(word) || user_.may_name_type(word.text); }};
  }

  Effects possible_effects() {
    Effects effects{.arrays = std::vector<ArrayUse>(user_.parameters.size()),
                    .doubt = find_doubt(),
                    .may_print = user_.survey.identifiers.contains("printf")};
    if (!effects.doubt.empty()) {
      may_drop_const_ |= std::ranges::any_of(lexed_.code, may_forge_pointer);
      for (std::size_t index = 0; index < user_.parameters.size(); ++index) {
        const Parameter& parameter = user_.parameters[index];
        if (parameter.is_array && !operands_.contains(parameter.name)) effects.arrays[index] = escaped(parameter);
      }
      return effects;
    }
    note_overall_shape();
    for (TokenView::Position at = 0; at < code_.size(); ++at) {
      const auto index = code_.is_member(at) ? std::nullopt : array_named(code_[at]);
      if (index) note_use(at, *index, effects.arrays[*index]);
    }
    // A writable pointer can be made to point where a `const` one does.
    const auto is_writable = [&](std::size_t index) { return !user_.parameters[index].is_const; };
    may_drop_const_ |= std::ranges::any_of(escaped_, is_writable);
    for (const std::size_t index : escaped_) effects.arrays[index] |= escaped(user_.parameters[index]);
    return effects;
  }

  std::optional<std::size_t> array_named(const Token& token) const {
    const auto found = indices_.find(token.text);
    if (found == indices_.end() || operands_.contains(token.text) || !user_.parameters[found->second].is_array)
      return std::nullopt;
    return found->second;
  }

  bool is_macro(const Token& token) const { return user_.survey.macros.contains(token.text); }

  /// Judges the macro and all those that it uses. A chain of macros may be too long for the stack.
  bool is_harmless_macro(const std::string& name, NameSet& seen) const {
    for (std::vector<std::string_view> waiting{name}; !waiting.empty();) {
      const auto macro = user_.survey.macros.find(waiting.back());
      waiting.pop_back();
      if (!seen.insert(macro->first).second) continue;
      if (!is_harmless_body(macro->second)) return false;
      for (const Token& token : macro->second) {
        if (is_macro(token)) waiting.emplace_back(token.text);
      }
    }
    return true;
  }

  /// Whether a macro only computes with what it is given: it names no array, assigns nothing and takes no address.
  bool is_harmless_body(const Tokens& tokens) const {
    const TokenView body = view_of_tokens(tokens);
    for (TokenView::Position at = 0; at < body.size(); ++at) {
      const Token& token = body[at];
      if (array_named(token) || token.is_any({index_, "##"}) || is_mutation(token) || body.may_take_address(at) ||
          is_storing_function(token) || is_beyond_plain_c(token) || may_be_unseen_macro(token)) {
        return false;
      }
    }
    return has_balanced_brackets(tokens);
  }

  bool may_be_unseen_macro(const Token& token) const {
    return user_.survey.is_incomplete && token.is_identifier() && !is_keyword(token.text) &&
           !operands_.contains(token.text) && !indices_.contains(token.text);
  }

  std::string find_doubt() const {
    if (!lexed_.directives.empty()) return "it has preprocessor lines";
    if (lexed_.has_odd_spellings) return "it has digraphs";
    if (user_.options.mentions("++")) return "it is C++, which has references";
    if (operands_.contains(index_) && user_.survey.macros.contains(index_))
      return fmt::format("'{}' is also a macro", index_);
    for (const Parameter& parameter : user_.parameters) {
      if (user_.survey.macros.contains(parameter.name)) return fmt::format("'{}' is also a macro", parameter.name);
    }
    NameSet seen;
    for (const Token& token : lexed_.code) {
      if (is_beyond_plain_c(token)) return fmt::format("it uses '{}'", token.text);
      if (may_be_unseen_macro(token)) return fmt::format("'{}' may be a macro from an unseen header", token.text);
      if (is_macro(token) && !is_harmless_macro(token.text, seen))
        return fmt::format("it uses the macro '{}'", token.text);
    }
    return {};
  }

  void note_overall_shape() {
    uses_macros_ = std::ranges::any_of(lexed_.code, [&](const Token& token) { return is_macro(token); });
    // A macro can carry its argument to any operator of the snippet, so neighbouring tokens prove nothing.
    macro_may_modify_ = uses_macros_ && std::ranges::any_of(lexed_.code, is_mutation);
    macro_may_take_address_ = uses_macros_ && std::ranges::count(lexed_.code, "&", &Token::text) != 0;
    i_is_the_index_ = operands_.contains(index_) && std::ranges::count(lexed_.code, "enum", &Token::text) == 0;
    for (TokenView::Position at = 0; at < code_.size(); ++at) {
      if (!code_[at].is(index_) || code_.is_member(at) || (code_[at - 1].is("[") && code_[at + 1].is("]"))) continue;
      if (code_.is_modified(at) || code_.is_address_taken(at) || code_.may_be_declared(at) || macro_may_modify_ ||
          macro_may_take_address_) {
        i_is_the_index_ = false;
      }
    }
  }

  ArrayUse escaped(const Parameter& parameter) const {
    const bool is_writable = !parameter.is_const || (may_drop_const_ && !parameter.in_constant_memory);
    return {.is_used = true, .may_write = is_writable, .may_stray = true, .seems_to_load = true};
  }

  /// Whether the element that the name here subscripts may be, or hold, an array that becomes a pointer.
  bool may_decay(TokenView::Position at, std::size_t index) const {
    if (!holds_arrays_[index]) return false;
    const TokenView::Position after = code_.partner_of(at + 1) + 1;
    // No array can be assigned to, or be a snippet's value.
    if (code_[after].is("=") && code_.begins_statement(at) && !uses_macros_) return false;
    if (at == 0 && after == code_.size()) return false;
    if (user_.parameters[index].dtype.kind() == Kind::opaque) return true;
    // An array within a struct can only be reached by a `.`, perhaps outside parentheses or a macro.
    return uses_macros_ || code_[after].is_any({".", ")"});
  }

  /// Whether the name here begins the table of the library's search, which keeps the pointer to itself.
  bool is_only_searched(TokenView::Position at) const {
    const Token& callee = code_[at - 2];
    return is_search_helper(callee.text) && !uses_macros_ && !user_.survey.declares(callee.text) &&
           code_[at - 1].is("(") && code_[at + 1].is_any({",", "+"});
  }

  void note_use(TokenView::Position at, std::size_t index, ArrayUse& use) {
    if (is_only_searched(at)) {
      use |= {.is_used = true, .may_stray = true, .seems_to_load = true};
      return;
    }
    const Parameter& parameter = user_.parameters[index];
    const bool is_subscripted = code_[at + 1].is("[");
    const bool is_at_i = is_subscripted && i_is_the_index_ && code_[at + 2].is(index_) && code_[at + 3].is("]");
    if (!is_subscripted || may_decay(at, index) || code_.is_address_taken(at) || code_.may_be_declared(at) ||
        macro_may_take_address_) {
      escaped_.insert(index);
    }
    use.is_used = true;
    use.seems_to_load |= !code_.is_only_overwritten(at);
    use.may_write |= !parameter.is_const && (code_.is_modified(at) || macro_may_modify_);
    use.may_stray |= !is_at_i;
    use.seems_at_i |= is_at_i;
  }

  const UserCode& user_;
  const NameSet& operands_;
  std::string_view index_;
  const LexedText lexed_;
  const TokenView code_;
  bool may_drop_const_;
  std::map<std::string_view, std::size_t> indices_;  // Of the parameters.
  std::vector<bool> holds_arrays_;
  std::set<std::size_t> escaped_;  // The arrays whose pointers get away.
  bool uses_macros_ = false;
  bool macro_may_modify_ = false;
  bool macro_may_take_address_ = false;
  bool i_is_the_index_ = false;
};

}  // namespace

ArrayUse& ArrayUse::operator|=(const ArrayUse& other) {
  is_used |= other.is_used;
  may_write |= other.may_write;
  may_stray |= other.may_stray;
  surely_at_i |= other.surely_at_i;
  seems_to_load |= other.seems_to_load;
  seems_at_i |= other.seems_at_i;
  return *this;
}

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

}  // namespace clsplice::detail
