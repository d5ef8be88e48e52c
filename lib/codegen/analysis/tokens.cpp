#include "codegen/analysis/tokens.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace clsplice::detail {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

/// Of the white space that begins the text. Clang also skips a null character and Unicode's spaces.
std::size_t space_length(std::string_view rest) {
  const char c = rest[0];
  if (static_cast<unsigned char>(c) < 0x80) return c == ' ' || c == '\0' || (c >= '\t' && c <= '\r') ? 1 : 0;
  if (rest.starts_with("\xc2\x85") || rest.starts_with("\xc2\xa0")) return 2;
  constexpr auto others = std::to_array<std::string_view>(
      {"\xe1\x9a\x80", "\xe1\xa0\x8e", "\xe2\x80\xa8", "\xe2\x80\xa9", "\xe2\x80\xaf", "\xe2\x81\x9f", "\xe3\x80\x80"});
  const std::string_view three = rest.substr(0, 3);
  return (three >= "\xe2\x80\x80" && three <= "\xe2\x80\x8a") || std::ranges::count(others, three) != 0 ? 3 : 0;
}

std::size_t word_length(std::string_view rest) {
  std::size_t length = 1;
  while (length < rest.size() && is_word_character(rest[length]) && space_length(rest.substr(length)) == 0) ++length;
  return length;
}

/// The text with continued lines joined, and the line that each character came from.
struct JoinedText {
  std::string characters;
  std::vector<int> lines;
};

JoinedText join_continued_lines(std::string_view text) {
  JoinedText joined;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    const std::size_t last = line.find_last_not_of(" \t");
    const bool continues = last != npos && line[last] == '\\';
    joined.characters += continues ? line.substr(0, last) : line;
    if (!continues) joined.characters += '\n';
    joined.lines.resize(joined.characters.size(), ++number);
  }
  return joined;
}

std::size_t number_length(std::string_view rest) {
  std::size_t length = 1;
  for (; length < rest.size(); ++length) {
    const char c = rest[length];
    const bool is_exponent_sign = (c == '+' || c == '-') && std::string_view("eEpP").find(rest[length - 1]) != npos;
    if ((!is_word_character(c) && c != '.' && !is_exponent_sign) || space_length(rest.substr(length)) != 0) break;
  }
  return length;
}

std::size_t quoted_length(std::string_view rest) {
  std::size_t at = 1;
  while (at < rest.size() && rest[at] != rest[0] && rest[at] != '\n') at += rest[at] == '\\' ? 2U : 1U;
  return std::min(at < rest.size() && rest[at] == rest[0] ? at + 1 : at, rest.size());
}

std::size_t punctuator_length(std::string_view rest) {
  constexpr auto longest_first = std::to_array<std::string_view>(
      {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
       "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "##", "<:", ":>", "<%", "%>", "%:"});
  for (const std::string_view punctuator : longest_first) {
    if (rest.starts_with(punctuator)) return punctuator.size();
  }
  return 1;
}

Token first_token(std::string_view rest) {
  const auto take = [&](Token::Kind kind, std::size_t length) {
    return Token{kind, std::string(rest.substr(0, length))};
  };
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
    return take(Token::Kind::literal, number_length(rest));
  }
  if (rest[0] == '"' || rest[0] == '\'') return take(Token::Kind::literal, quoted_length(rest));
  if (!is_word_character(rest[0])) return take(Token::Kind::punctuator, punctuator_length(rest));
  return take(Token::Kind::identifier, word_length(rest));
}

bool starts_with_trigraph(std::string_view rest) {
  return rest.size() > 2 && rest.starts_with("??") && std::string_view("=/'()!<>-").find(rest[2]) != npos;
}

}  // namespace

bool Token::is_any(std::initializer_list<std::string_view> others) const {
  return std::ranges::find(others, text) != others.end();
}

int Token::nesting() const {
  const char c = text.size() == 1 ? text[0] : ' ';
  if (c == '(' || c == '[' || c == '{') return 1;
  return c == ')' || c == ']' || c == '}' ? -1 : 0;
}

LexedText lex(std::string_view text) {
  const JoinedText joined = join_continued_lines(without_byte_order_marks(text));
  const std::string_view characters = joined.characters;
  // Within a comment or a string, only the trigraphs that hold or make a backslash or a quote can matter.
  LexedText lexed{.has_odd_spellings = text.find("?\?/") != npos || text.find("?\?'") != npos};
  int first_line = 1;  // Of the line as the preprocessor counts them.
  bool starts_line = true;
  bool in_directive = false;
  std::size_t previous_end = 0;
  for (std::size_t at = 0; at < characters.size();) {
    const std::string_view rest = characters.substr(at);
    if (const std::size_t space = space_length(rest); space != 0) {
      if (rest[0] == '\n') {
        if (in_directive) lexed.directive_lines.back().last = joined.lines[at];
        first_line = joined.lines[at] + 1;
        starts_line = true;
        in_directive = false;
      }
      at += space;
    } else if (rest.starts_with("//")) {
      at = std::min(characters.find('\n', at), characters.size());
    } else if (rest.starts_with("/*")) {
      const std::size_t end = characters.find("*/", at + 2);
      if (end == npos) lexed.open_comment_line = joined.lines[at];
      at = end == npos ? characters.size() : end + 2;
    } else {
      Token token = first_token(rest);
      token.line = joined.lines[at];
      token.follows_space = at != previous_end;
      previous_end = at += token.text.size();
      lexed.has_odd_spellings |= token.is_any({"<:", ":>", "<%", "%>", "%:", "\\"}) || starts_with_trigraph(rest);
      if (starts_line && token.is("#")) {
        in_directive = true;
        lexed.directives.emplace_back();
        lexed.directive_lines.push_back({first_line, joined.lines.back()});
      } else {
        (in_directive ? lexed.directives.back() : lexed.code).push_back(std::move(token));
      }
      starts_line = false;
    }
  }
  return lexed;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (;;) {
    const auto is_line_end = [](char c) { return c == '\r' || c == '\n'; };
    const auto end = static_cast<std::size_t>(std::ranges::find_if(text, is_line_end) - text.begin());
    if (end == text.size()) break;
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  lines.push_back(text);
  return lines;
}

bool continues_on_next_line(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t\f\v") + 1);
  return line.ends_with('\\') || line.ends_with("?\?/");
}

bool is_identifier(std::string_view text) {
  const auto is_plain = [](char c) { return is_word_character(c) && c != '$' && static_cast<unsigned char>(c) < 0x80; };
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_plain);
}

bool is_keyword(std::string_view word) {
  constexpr auto keywords = std::to_array<std::string_view>(
      {"auto",    "bool",     "break",   "case",      "char",       "const",     "constant", "continue",
       "default", "do",       "double",  "else",      "enum",       "extern",    "false",    "float",
       "for",     "global",   "goto",    "half",      "if",         "inline",    "int",      "kernel",
       "local",   "long",     "private", "read_only", "read_write", "register",  "restrict", "return",
       "short",   "signed",   "sizeof",  "static",    "struct",     "switch",    "true",     "typedef",
       "union",   "unsigned", "void",    "volatile",  "while",      "write_only"});
  return std::ranges::find(keywords, word) != keywords.end();
}

bool is_statement_keyword(std::string_view word) {
  constexpr auto keywords = std::to_array<std::string_view>(
      {"break", "case", "continue", "default", "do", "else", "for", "goto", "if", "return", "switch", "while"});
  return std::ranges::find(keywords, word) != keywords.end();
}

bool is_generated_name(std::string_view word) { return word.starts_with("cls_") || word.starts_with("CLS_"); }

bool is_search_helper(std::string_view word) { return word == "cls_lower_bound" || word == "cls_upper_bound"; }

// By their start, onto which a macro may paste the rest.
bool is_atomic_helper(std::string_view word) { return word.starts_with("cls_atomic_"); }

bool has_balanced_brackets(const Tokens& tokens) {
  int depth = 0;
  return std::ranges::all_of(tokens, [&](const Token& token) { return (depth += token.nesting()) >= 0; }) && depth == 0;
}

bool has_alternatives(const LexedText& text) {
  return std::ranges::any_of(text.directives, [](const Tokens& directive) {
    return !directive.empty() && directive[0].is_any({"else", "elif"});
  });
}

}  // namespace clsplice::detail
