#include "codegen/analysis/sure_uses.hpp"

#include <algorithm>
#include <map>

#include "codegen/analysis/token_view.hpp"

namespace clsplice::detail {
namespace {

/// Reads statements, from tokens that hold no macro of the user's.
class SureReader {
 public:
  SureReader(const UserCode& user, const Tokens& tokens, std::string_view index)
      : user_(user),
        index_(index),
        code_(tokens, [&user](const Token& word) { return user.may_name_type(word.text); }),
        has_branches_(has_any(0, code_.size(), {"if", "for", "while", "switch", "?", "&&", "||"})) {
    for (const Parameter& parameter : user.parameters) {
      if (parameter.is_array) valid_until_[parameter.name] = code_.size();
    }
    valid_until_[index_] = code_.size();
    find_changes_of_meaning();
  }

  NameSet run() {
    read_block(0, code_.size(), 0);
    return sure_;
  }

 private:
  using Position = TokenView::Position;
  using Span = TokenView::Span;

  /// The name here, with the parentheses that merely group it.
  Span grouped(Position at) const {
    Span span{at, at};
    while (code_[span.first - 1].is("(") && code_[span.last + 1].is(")")) {
      const Token& before = code_[span.first - 2];
      if (before.is_identifier() && !before.is_any({"else", "do", "return"}) && !user_.may_name_type(before.text))
        break;
      span = {span.first - 1, span.last + 1};
    }
    return span;
  }

  bool is_index_subscript(Position at) const {
    if (!code_[at].is("[")) return false;
    Position name = at + 1;
    while (code_[name].is("(")) ++name;
    return code_[name].is(index_) && grouped(name).first == at + 1 && code_[grouped(name).last + 1].is("]");
  }

  void find_changes_of_meaning() {
    std::vector<bool> in_braces{true};
    for (Position at = 0; at < code_.size(); ++at) {
      const Token& token = code_[at];
      if (token.nesting() > 0) in_braces.push_back(token.is("{"));
      if (token.nesting() < 0 && in_braces.size() > 1) in_braces.pop_back();
      const bool may_change_any = token.is_any({"enum", "asm", "__asm", "__asm__"});
      const auto name = valid_until_.find(may_change_any ? index_ : std::string_view(token.text));
      if (name == valid_until_.end() || code_.is_member(at)) continue;
      const auto [first, last] = grouped(at);
      const bool changes =
          code_[last + 1].is("[")
              ? in_braces.back() && code_[first - 1].is(",") && !is_index_subscript(last + 1)
              : is_step(code_[first - 1]) || is_mutation(code_[last + 1]) || code_.may_take_address(first - 1);
      if (may_change_any || changes || code_.may_be_declared(first)) name->second = std::min(name->second, at);
    }
  }

  /// A driver's own headers are taken to write their macros in capitals.
  bool may_be_unseen_macro(const Token& token) const {
    const std::string& word = token.text;
    if (!user_.survey.is_incomplete || !token.is_identifier() || user_.parameter_index(word) ||
        user_.survey.declares(word) || user_.may_name_type(word) || is_keyword(word)) {
      return false;
    }
    return user_.survey.has_computed_include || std::ranges::any_of(word, [](char c) { return c >= 'A' && c <= 'Z'; });
  }

  bool has_any(Position begin, Position end, std::initializer_list<std::string_view> words) const {
    while (begin < end && !code_[begin].is_any(words)) ++begin;
    return begin < end;
  }

  /// Whether what follows these tokens may be skipped by a jump among them.
  bool may_jump(Position begin, Position end) const {
    for (Position at = begin; at < end; ++at) {
      const bool starts_statement = at == begin || code_[at - 1].is_any({";", "{", "}", "else"});
      if (starts_statement && may_be_unseen_macro(code_[at])) return true;
    }
    const Token& first = code_[begin];
    return has_any(begin, end, {"return", "goto", "PYOPENCL_ELWISE_CONTINUE"}) ||
           (!first.is_any({"for", "while", "do"}) && has_any(begin, end, {"continue"})) ||
           (!first.is_any({"for", "while", "do", "switch"}) && has_any(begin, end, {"break"}));
  }

  /// Whether the element here gives only its address, which a branch may leave unused.
  bool may_go_unused(Position at) const {
    if (!has_branches_) return false;
    const Token& after = code_[code_.partner_of(grouped(at).last + 1) + 1];
    const bool may_be_array =
        user_.parameters[*user_.parameter_index(code_[at].text)].dtype.kind() == DType::Kind::opaque;
    return code_.is_address_taken({at, at}) || (may_be_array && !after.is_any({"[", ".", "="}));
  }

  /// Of one that is surely evaluated. Operands are evaluated in any order, so no name may change within it.
  void read_expression(Position begin, Position end) {
    if (may_jump(begin, end) || has_any(begin, end, {";"})) return;  // A statement in parentheses.
    struct Level {
      bool is_outer_sure;
      bool is_sure = is_outer_sure;
      int open_questions = 0;
    };
    std::vector<Level> levels{{true}};
    for (Position at = begin; at < end; ++at) {
      const Token& token = code_[at];
      Level& level = levels.back();
      const bool may_skip_operand =
          token.is_any({"sizeof", "vec_step", "typeof"}) || is_reserved(token) || may_be_unseen_macro(token);
      if (may_skip_operand && code_[at + 1].is("(")) {
        at = code_.partner_of(at + 1);
      } else if (token.is_any({"?", "&&", "||", "sizeof", "vec_step", "__alignof", "__alignof__"})) {
        level.is_sure = false;
        level.open_questions += token.is("?") ? 1 : 0;
      } else if (token.is(":")) {
        --level.open_questions;
      } else if (token.is(",") && level.open_questions == 0) {
        level.is_sure = level.is_outer_sure;
      } else if (token.nesting() > 0) {
        levels.push_back({level.is_sure});
      } else if (token.nesting() < 0 && levels.size() > 1) {
        levels.pop_back();
      } else if (const auto name = valid_until_.find(token.text);
                 level.is_sure && name != valid_until_.end() && !token.is(index_)) {
        const bool is_unchanged = end <= name->second && end <= valid_until_.at(index_);
        if (is_unchanged && !code_.is_member(at) && is_index_subscript(grouped(at).last + 1) && !may_go_unused(at))
          sure_.insert(token.text);
      }
    }
  }

  /// The next `;` outside brackets, or `end`.
  Position semicolon_from(Position at, Position end) const {
    for (; at < end && !code_[at].is(";"); ++at) {
      if (code_[at].nesting() > 0) at = code_.partner_of(at);
    }
    return std::min(at, end);
  }

  bool has_head(Position at) const {
    return code_[at].is_any({"if", "while", "for", "switch"}) && code_[at + 1].is("(");
  }

  /// The position after the statement that begins here; `end` if it is nested too deeply.
  Position after_statement(Position at, Position end, int depth) const {
    if (at >= end || depth > deepest_statements) return end;
    if (code_[at].is("{")) return code_.partner_of(at) + 1;
    if (code_[at].is("do")) return semicolon_from(after_statement(at + 1, end, depth + 1), end) + 1;
    if (code_[at].is("case")) return end;
    if (code_[at + 1].is(":")) return after_statement(at + 2, end, depth + 1);
    if (!has_head(at)) return semicolon_from(at, end) + 1;
    const Position after = after_statement(code_.partner_of(at + 1) + 1, end, depth + 1);
    return code_[at].is("if") && code_[after].is("else") ? after_statement(after + 1, end, depth + 1) : after;
  }

  /// Reads statements until one may jump.
  void read_block(Position at, Position end, int depth) {
    constexpr int deepest_blocks = 16;  // Each level reads the text again.
    while (at < end && depth < deepest_blocks) {
      if (code_[at].is("_Pragma") && code_[at + 1].is("(")) at = code_.partner_of(at + 1) + 1;
      const Position after = std::min(after_statement(at, end, 0), end);
      if (code_[at].is("{")) {
        read_block(at + 1, code_.partner_of(at), depth + 1);
      } else if (code_[at].is("do")) {
        read_block(at + 1, after_statement(at + 1, after, 0), depth + 1);
      } else if (has_head(at)) {
        const Position close = code_.partner_of(at + 1);
        const Position first_end = semicolon_from(at + 2, close);
        read_expression(at + 2, first_end);
        if (!may_jump(at + 2, first_end)) read_expression(first_end + 1, semicolon_from(first_end + 1, close));
      } else if (has_any(at, after, {"if", "else", "while", "for", "switch", "do"})) {
        return;  // After a label or an attribute, so its end is not known.
      } else {
        read_expression(at, semicolon_from(at, after));
      }
      if (may_jump(at, after)) return;
      at = after;
    }
  }

  static constexpr int deepest_statements = 256;

  const UserCode& user_;
  std::string_view index_;
  const TokenView code_;
  bool has_branches_;
  std::map<std::string_view, Position> valid_until_;  // Where each array's name, and the index, may change its meaning.
  NameSet sure_;
};

}  // namespace

NameSet surely_indexed(const UserCode& code, const std::vector<Tokens>& readings, std::string_view index) {
  const auto is_macro = [&](std::string_view name) { return code.survey.macros.contains(name); };
  if (is_macro(index) || std::ranges::any_of(code.parameters, is_macro, &Parameter::name)) return {};
  std::optional<NameSet> common;
  for (const Tokens& tokens : readings) {
    const NameSet sure = SureReader(code, tokens, index).run();
    if (!common) common = sure;
    std::erase_if(*common, [&](const std::string& name) { return !sure.contains(name); });
  }
  return common.value_or(NameSet());
}

}  // namespace clsplice::detail
