#include "codegen/effects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>

#include "core/types.hpp"

namespace clsplice::detail {
namespace {

bool is_step(const Token& token) { return token.is_any({"++", "--"}); }
bool is_mutation(const Token& token) {
  return is_step(token) || token.is_any({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
}
bool is_branch(const Token& token) {
  return token.is_any({"if", "for", "while", "switch", "goto", "return", "break", "continue", "?", "&&", "||", "sizeof",
                       "vec_step", "PYOPENCL_ELWISE_CONTINUE"});
}
/// Compiler extensions, and the names under which generated code holds the arguments.
bool is_beyond_plain_c(const Token& token) {
  if (!token.is_identifier() || token.is_any({"__global", "__constant", "__private"})) return false;
  const std::string& word = token.text;
  const bool is_reserved = word.size() > 1 && word[0] == '_' && (word[1] == '_' || (word[1] >= 'A' && word[1] <= 'Z'));
  return is_reserved || token.is_any({"asm", "typeof"}) || is_generated_name(word);
}
/// The built-in functions that store through a pointer. C lets them take a `const` one, with a mere warning.
bool is_storing_function(const Token& token) {
  return token.text.starts_with("vstore") || token.text.starts_with("atom_") || token.text.starts_with("atomic_") ||
         token.is_any({"fract", "modf", "sincos", "frexp", "remquo", "lgamma_r"});
}

/// An array within an element decays to a pointer with no `&` in sight.
bool may_hold_arrays(const DType& dtype) {
  return dtype.kind() == Kind::opaque || std::ranges::any_of(dtype.members(), [](const StructMember& member) {
           return !member.extents.empty() || may_hold_arrays(member.dtype);
         });
}

/// Questions about the token at a position. Beyond both ends lies `;`.
class Code {
 public:
  using Position = std::ptrdiff_t;

  explicit Code(const Tokens& tokens) : tokens_(tokens), partners_(tokens.size()), suffixes_(tokens.size()) {
    pair_brackets();
    find_suffixes();
  }

  Position size() const { return std::ssize(tokens_); }

  const Token& operator[](Position at) const {
    static const Token edge{Token::Kind::punctuator, ";"};
    return at >= 0 && at < size() ? tokens_[static_cast<std::size_t>(at)] : edge;
  }

  bool is_member(Position at) const { return (*this)[at - 1].is_any({".", "->"}); }

  /// Whether this is a `&` that is not plainly the binary one.
  bool may_take_address(Position at) const {
    if (!(*this)[at].is("&") || (*this)[at + 1].kind == Token::Kind::literal) return false;
    const Token& before = (*this)[at - 1];
    if (before.is(")")) return may_end_cast(at - 1);
    const bool ends_operand = before.is("]") || before.kind == Token::Kind::literal ||
                              (before.is_identifier() && !is_keyword(before.text) && !before.is("0"));
    return !ends_operand;
  }

  /// Whether the name here may be declared anew, and so mean something else from here on.
  bool may_be_declared(Position at) const {
    const Token& before = (*this)[at - 1];
    return before.is_identifier() && !before.is_any({"else", "do", "return"});
  }

  bool is_address_taken(Position at) const { return may_take_address(prefix_of(at)); }
  bool is_modified(Position at) const { return is_step((*this)[prefix_of(at)]) || is_mutation((*this)[suffix_of(at)]); }
  bool is_only_overwritten(Position at) const { return (*this)[suffix_of(at)].is("="); }

 private:
  static std::size_t slot(Position at) { return static_cast<std::size_t>(at); }

  /// One that has no partner gets the last token, or the first.
  void pair_brackets() {
    std::vector<Position> open;
    for (Position at = 0; at < size(); ++at) {
      const int nesting = (*this)[at].nesting();
      if (nesting > 0) {
        open.push_back(at);
        partners_[slot(at)] = size() - 1;
      } else if (nesting < 0 && !open.empty()) {
        partners_[slot(at)] = open.back();
        partners_[slot(open.back())] = at;
        open.pop_back();
      }
    }
  }

  /// From the end, so that nested subscripts are not walked once for each name.
  void find_suffixes() {
    for (Position at = size() - 1; at >= 0; --at) {
      const Token& token = (*this)[at];
      const Position last = token.is("[") ? partners_[slot(at)] : token.is(".") ? at + 1 : at;
      suffixes_[slot(at)] = token.is_any({"[", ".", ")"}) ? suffix_of(last) : at;
    }
  }

  /// A type name begins with a word, which no operator but `*` follows.
  bool may_end_cast(Position at) const {
    at = partners_[slot(at)];
    const Token& second = (*this)[at + 2];
    return (*this)[at + 1].is_identifier() && (second.is_identifier() || second.is_any({"*", "(", ")"}));
  }

  Position prefix_of(Position at) const {
    for (--at; (*this)[at].is("(");) --at;
    return at;
  }

  /// The first token after the name's subscripts, members and closing parentheses.
  Position suffix_of(Position at) const { return at + 1 < size() ? suffixes_[slot(at + 1)] : size(); }

  const Tokens& tokens_;
  std::vector<Position> partners_;
  std::vector<Position> suffixes_;  // The first token, from each on, that is none of those that `suffix_of` skips.
};

class Analysis {
 public:
  Analysis(const UserCode& user, std::string_view snippet, const NameSet& operands, std::string_view index)
      : user_(user),
        operands_(operands),
        index_(index),
        lexed_(lex(snippet)),
        code_(lexed_.code),
        may_drop_const_(user.survey.may_drop_const || std::ranges::any_of(lexed_.code, is_storing_function)) {
    for (const Parameter& parameter : user.parameters) {
      indices_.emplace(parameter.name, holds_arrays_.size());
      holds_arrays_.push_back(may_hold_arrays(parameter.dtype));
    }
  }

  Effects run() {
    Effects effects{.arrays = std::vector<ArrayUse>(user_.parameters.size()),
                    .doubt = find_doubt(),
                    .may_print = user_.survey.identifiers.contains("printf")};
    if (!effects.doubt.empty()) {
      for (std::size_t index = 0; index < user_.parameters.size(); ++index) {
        const Parameter& parameter = user_.parameters[index];
        if (parameter.is_array && !operands_.contains(parameter.name)) effects.arrays[index] = escaped(parameter);
      }
      return effects;
    }
    note_overall_shape();
    for (Code::Position at = 0; at < code_.size(); ++at) {
      const auto index = code_.is_member(at) ? std::nullopt : array_named(code_[at]);
      if (index) note_use(at, *index, effects.arrays[*index]);
    }
    for (const std::size_t index : moved_) effects.arrays[index].surely_at_i = false;
    return effects;
  }

 private:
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
    const Code body(tokens);
    for (Code::Position at = 0; at < body.size(); ++at) {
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
    const bool uses_macros = std::ranges::any_of(lexed_.code, [&](const Token& token) { return is_macro(token); });
    // A macro can carry its argument to any operator of the snippet, so neighbouring tokens prove nothing.
    macro_may_modify_ = uses_macros && std::ranges::any_of(lexed_.code, is_mutation);
    macro_may_take_address_ = uses_macros && std::ranges::count(lexed_.code, "&", &Token::text) != 0;
    runs_straight_ = !uses_macros && std::ranges::none_of(lexed_.code, is_branch);
    i_is_the_index_ = operands_.contains(index_) && std::ranges::count(lexed_.code, "enum", &Token::text) == 0;
    for (Code::Position at = 0; at < code_.size(); ++at) {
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

  void note_use(Code::Position at, std::size_t index, ArrayUse& use) {
    const Parameter& parameter = user_.parameters[index];
    const bool is_subscripted = code_[at + 1].is("[");
    const bool is_at_i = is_subscripted && i_is_the_index_ && code_[at + 2].is(index_) && code_[at + 3].is("]");
    if (code_.may_be_declared(at) || (!is_subscripted && (code_.is_modified(at) || code_.is_address_taken(at)))) {
      moved_.push_back(index);
    }
    // An array within an element can only be reached by a `.`, perhaps outside parentheses or a macro.
    const bool may_decay = holds_arrays_[index] && (!is_at_i || !runs_straight_ || code_[at + 4].is_any({".", ")"}));
    if (!is_subscripted || may_decay || code_.is_address_taken(at) || code_.may_be_declared(at) ||
        macro_may_take_address_) {
      use |= escaped(parameter);
    }
    use.is_used = true;
    use.seems_to_load |= !code_.is_only_overwritten(at);
    use.may_write |= !parameter.is_const && (code_.is_modified(at) || macro_may_modify_);
    use.may_stray |= !is_at_i;
    use.seems_at_i |= is_at_i;
    use.surely_at_i |= is_at_i && runs_straight_;
  }

  const UserCode& user_;
  const NameSet& operands_;
  std::string_view index_;
  const LexedText lexed_;
  const Code code_;
  const bool may_drop_const_;
  std::map<std::string_view, std::size_t> indices_;  // Of the parameters.
  std::vector<bool> holds_arrays_;
  std::vector<std::size_t> moved_;  // The arrays whose names may come to mean something else.
  bool macro_may_modify_ = false;
  bool macro_may_take_address_ = false;
  bool runs_straight_ = false;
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
