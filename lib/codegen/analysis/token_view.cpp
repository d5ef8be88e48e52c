#include "codegen/analysis/token_view.hpp"

#include <utility>

namespace clsplice::detail {

bool is_step(const Token& token) { return token.is_any({"++", "--"}); }

bool is_mutation(const Token& token) {
  return is_step(token) || token.is_any({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});
}

bool is_reserved(const Token& token) {
  const std::string& word = token.text;
  return word.size() > 1 && word[0] == '_' && (word[1] == '_' || (word[1] >= 'A' && word[1] <= 'Z'));
}

bool is_beyond_plain_c(const Token& token) {
  if (!token.is_identifier() || token.is_any({"__global", "__constant", "__private"})) return false;
  if (is_search_helper(token.text) || is_atomic_helper(token.text)) return false;
  return is_reserved(token) || token.is_any({"asm", "typeof", "USER_ARGS"}) || is_generated_name(token.text);
}

TokenView::TokenView(const Tokens& tokens, WordTest may_be_no_operand)
    : tokens_(tokens),
      may_be_no_operand_(std::move(may_be_no_operand)),
      partners_(tokens.size()),
      suffixes_(tokens.size()) {
  pair_brackets();
  find_suffixes();
}

const Token& TokenView::operator[](Position at) const {
  static const auto& edge = *new Token{Token::Kind::punctuator, ";"};  // Outlives users' static objects.
  return at >= 0 && at < size() ? tokens_[slot(at)] : edge;
}

bool TokenView::begins_statement(Position at) const {
  const Token& before = (*this)[at - 1];
  if (before.is(")")) return (*this)[partner_of(at - 1) - 1].is_any({"if", "for", "while"});
  return before.is_any({";", "{", "}", "else", "do"});
}

bool TokenView::may_take_address(Position at) const {
  if (!(*this)[at].is("&") || (*this)[at + 1].kind == Token::Kind::literal) return false;
  const Token& before = (*this)[at - 1];
  if (before.is(")")) {  // Of a cast, or of a macro's arguments.
    const Position open = partner_of(at - 1);
    const Token& callee = (*this)[open - 1];
    if (callee.is_any({"sizeof", "vec_step"})) return false;
    const Token& first = (*this)[open + 1];
    return (first.is_identifier() && may_be_no_operand_(first)) ||
           (callee.is_identifier() && may_be_no_operand_(callee));
  }
  if (before.is_identifier()) return !is_member(at - 1) && (is_keyword(before.text) || may_be_no_operand_(before));
  return !before.is("]") && !is_step(before) && before.kind != Token::Kind::literal;
}

bool TokenView::may_be_declared(Position at) const {
  const Token& before = (*this)[at - 1];
  return before.is_identifier() && !before.is_any({"else", "do", "return", "sizeof"});
}

bool TokenView::is_only_overwritten(Span operand) const {
  Position at = operand.last + 1;
  while ((*this)[at].is_any({"[", "."})) at = (*this)[at].is("[") ? partner_of(at) + 1 : at + 2;
  return (*this)[at].is("=");
}

std::vector<TokenView::Span> TokenView::arguments(Position open) const {
  std::vector<Span> spans;
  const Position close = partner_of(open);
  for (Position first = open + 1, at = first; at <= close; ++at) {
    if (at == close || (*this)[at].is(",")) spans.push_back({std::exchange(first, at + 1), at - 1});
    if ((*this)[at].nesting() > 0) at = partner_of(at);
  }
  return spans;
}

void TokenView::pair_brackets() {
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
void TokenView::find_suffixes() {
  for (Position at = size() - 1; at >= 0; --at) {
    const Token& token = (*this)[at];
    const Position last = token.is("[") ? partners_[slot(at)] : token.is(".") ? at + 1 : at;
    suffixes_[slot(at)] = token.is_any({"[", ".", ")"}) ? suffix_of(last) : at;
  }
}

TokenView::Position TokenView::prefix_of(Position at) const {
  for (--at; (*this)[at].is("(");) --at;
  return at;
}

}  // namespace clsplice::detail
