// Questions about the token at a position, which its neighbours answer.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "codegen/analysis/tokens.hpp"

namespace clsplice::detail {

bool is_step(const Token& token);
/// A step or an assignment.
bool is_mutation(const Token& token);
/// A name of the compiler's: `__builtin_expect`, `_Generic`.
bool is_reserved(const Token& token);
/// Compiler extensions, and the names under which generated code holds the arguments.
bool is_beyond_plain_c(const Token& token);

/// Beyond both ends lies `;`.
class TokenView {
 public:
  using Position = std::ptrdiff_t;
  struct Span {
    Position first;
    Position last;
  };
  using WordTest = std::function<bool(const Token&)>;

  /// `may_be_no_operand` tells the words that may be a type, or a macro that is still to be expanded.
  TokenView(const Tokens& tokens, WordTest may_be_no_operand);

  Position size() const { return std::ssize(tokens_); }
  const Token& operator[](Position at) const;
  /// Of a bracket. One that has no partner gets the last token, or the first.
  Position partner_of(Position at) const { return partners_[slot(at)]; }

  bool is_member(Position at) const { return (*this)[at - 1].is_any({".", "->"}); }
  /// Whether the token here surely does, so that no cast or operator applies to it.
  bool begins_statement(Position at) const;
  /// Whether this is a `&` that is not plainly the binary one.
  bool may_take_address(Position at) const;
  /// Whether the name here may be declared anew, and so mean something else from here on.
  bool may_be_declared(Position at) const;

  // These are of an operand, or of any element or member of it.
  bool is_address_taken(Span operand) const { return may_take_address(prefix_of(operand.first)); }
  bool is_modified(Span operand) const {
    return is_step((*this)[prefix_of(operand.first)]) || is_mutation((*this)[suffix_of(operand.last)]);
  }
  /// Whether it surely is.
  bool is_only_overwritten(Span operand) const;

  /// Those of the list that opens here. An empty one ends before it begins.
  std::vector<Span> arguments(Position open) const;

 private:
  static std::size_t slot(Position at) { return static_cast<std::size_t>(at); }

  void pair_brackets();
  void find_suffixes();
  Position prefix_of(Position at) const;
  /// The first token after the name's subscripts, members and closing parentheses.
  Position suffix_of(Position at) const { return at + 1 < size() ? suffixes_[slot(at + 1)] : size(); }

  const Tokens& tokens_;
  WordTest may_be_no_operand_;
  std::vector<Position> partners_;
  std::vector<Position> suffixes_;  // The first token, from each on, that is none of those that `suffix_of` skips.
};

}  // namespace clsplice::detail
