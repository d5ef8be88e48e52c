// A lexer for OpenCL C. It expands nothing.
#pragma once

#include <functional>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clsplice::detail {

inline constexpr std::size_t npos = std::string_view::npos;

struct Token {
  enum class Kind { identifier, literal, punctuator };

  Kind kind = Kind::punctuator;
  std::string text{};
  int line = 1;
  bool follows_space = false;

  bool is_identifier() const { return kind == Kind::identifier; }
  bool is(std::string_view other) const { return text == other; }
  bool is_any(std::initializer_list<std::string_view> others) const;
  /// 1 for an opening bracket of any shape, -1 for a closing one, else 0.
  int nesting() const;
};

using Tokens = std::vector<Token>;
using NameSet = std::set<std::string, std::less<>>;

struct LineSpan {
  int first;
  int last;
};

struct LexedText {
  Tokens code{};
  std::vector<Tokens> directives{};         ///< Each preprocessor line, without its `#`.
  std::vector<LineSpan> directive_lines{};  ///< Those that each takes up, with its comments.
  int open_comment_line = 0;                ///< Where a comment starts that never ends.
  bool has_odd_spellings = false;           ///< Digraphs or trigraphs, which are not translated.
};

/// Ignores byte-order marks.
LexedText lex(std::string_view text);

/// The lines of a text as a compiler counts them, without their ends. There is at least one.
std::vector<std::string_view> split_lines(std::string_view text);

/// Whether a compiler may join the next line to this one: it ends in a backslash, or in the trigraph for one.
bool continues_on_next_line(std::string_view line);

bool is_identifier(std::string_view text);
/// A word of OpenCL C that cannot name a variable.
bool is_keyword(std::string_view word);
/// One that begins a statement, or a part of one.
bool is_statement_keyword(std::string_view word);
/// `cls_` and `CLS_` begin the names of generated code.
bool is_generated_name(std::string_view word);
// Those among them that snippets may call. A search only reads its table.
bool is_search_helper(std::string_view word);
bool is_atomic_helper(std::string_view word);
bool has_balanced_brackets(const Tokens& tokens);
/// Whether there is an `#else` or an `#elif`. Each branch may then open the same bracket.
bool has_alternatives(const LexedText& text);

}  // namespace clsplice::detail
