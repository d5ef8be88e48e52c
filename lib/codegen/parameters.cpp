#include "codegen/parameters.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "codegen/analysis/tokens.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

using Declaration = std::span<const Token>;

[[noreturn]] void refuse_declaration(Declaration declaration, std::string_view reason) {
  std::string text;
  for (const Token& token : declaration) text += (token.follows_space && !text.empty() ? " " : "") + token.text;
  refuse("arguments, line {}: '{}': {}", declaration.front().line, text, reason);
}

/// A declaration taken apart, before it is judged.
struct Parts {
  Parameter parameter;
  std::vector<std::string> words;  // Those of the type, then the name.
  int pointer_depth = 0;
  std::size_t words_before_pointer = 0;
  bool has_address_space = false;
};

Parts take_apart(Declaration declaration) {
  Parts parts;
  Declaration tokens = declaration;
  if (tokens.back().is("]")) {
    tokens = {tokens.begin(), std::ranges::find(tokens, "[", &Token::text)};
    parts.pointer_depth = static_cast<int>(std::ranges::count(declaration, "[", &Token::text));
    if (std::ranges::count(declaration, "]", &Token::text) != parts.pointer_depth)
      refuse_declaration(declaration, "unexpected ']'");
  }
  bool after_star = false;  // From there on, qualifiers are the pointer's own, not its elements'.
  for (const Token& token : tokens) {
    if (token.is("*")) {
      after_star = true;
      ++parts.pointer_depth;
      parts.words_before_pointer = parts.words.size();
    } else if (token.is("const")) {
      parts.parameter.is_const |= !after_star;
    } else if (token.is("volatile")) {
      parts.parameter.is_volatile |= !after_star;
    } else if (token.is_any({"restrict", "__restrict", "__restrict__"})) {
      // Dropped: each call finds out for itself whether its arrays overlap.
    } else if (token.is_any({"global", "__global", "constant", "__constant"}) && &token != &tokens.back()) {
      parts.has_address_space = true;
      parts.parameter.in_constant_memory = token.text.ends_with("constant");
    } else if (token.is_any({"local", "__local", "private", "__private"}) && &token != &tokens.back()) {
      refuse_declaration(declaration, "arguments live in global or constant memory");
    } else if (token.is_identifier()) {
      parts.words.push_back(token.text);
    } else {
      refuse_declaration(declaration, fmt::format("unexpected '{}'", token.text));
    }
  }
  if (!after_star) parts.words_before_pointer = parts.words.size() - 1;
  return parts;
}

Parameter parse_declaration(Declaration declaration) {
  auto [parameter, words, pointer_depth, words_before_pointer, has_address_space] = take_apart(declaration);
  const auto require = [&](bool holds, std::string_view reason) {
    if (!holds) refuse_declaration(declaration, reason);
  };
  require(words.size() >= 2, "expected a type and a name");
  require(pointer_depth <= 1, "arrays have one dimension, and hold no pointers");
  require(words_before_pointer == words.size() - 1, "expected one name after the type; is a comma missing?");
  parameter.name = words.back();
  words.pop_back();
  require(objection_to_name(parameter.name).empty(), objection_to_name(parameter.name));

  const std::string type = fmt::to_string(fmt::join(words, " "));
  parameter.dtype = type;
  parameter.is_array = pointer_depth == 1;
  parameter.is_const |= parameter.in_constant_memory;
  parameter.line = declaration.back().line;
  const bool is_tagged = words.size() == 2 && (words[0] == "struct" || words[0] == "union" || words[0] == "enum");
  require(parameter.dtype.kind() != Kind::name_only || words.size() == 1 || is_tagged,
          fmt::format("'{}' is not a type; is a comma missing?", type));
  require(type != "void", "an array needs an element type");
  if (!parameter.is_array) {
    require(!has_address_space, "only a pointer can be global or constant");
    require(
        type != "size_t" && type != "ptrdiff_t" && type != "intptr_t" && type != "uintptr_t",
        fmt::format("the size of {} may differ between host and device, so a kernel cannot take one; use long or ulong",
                    type));
  }
  return parameter;
}

}  // namespace

std::vector<Parameter> parse_parameters(std::string_view text) {
  if (text.size() > longest_snippet) refuse("arguments: the list has more than {} bytes", longest_snippet);
  const LexedText lexed = lex(text);
  if (lexed.open_comment_line != 0) refuse("arguments, line {}: the comment never ends", lexed.open_comment_line);
  if (!lexed.directives.empty()) refuse("arguments: preprocessor lines belong in the preamble");

  std::vector<Parameter> parameters;
  for (auto begin = lexed.code.begin(); begin != lexed.code.end();) {
    const auto end = std::ranges::find(begin, lexed.code.end(), ",", &Token::text);
    if (end == begin) refuse("arguments, line {}: expected a declaration before the comma", begin->line);
    if (parameters.size() == most_arguments) refuse("arguments: there are more than {}", most_arguments);
    Parameter parameter = parse_declaration({begin, end});
    if (std::ranges::count(parameters, parameter.name, &Parameter::name) != 0) {
      refuse_declaration({begin, end}, fmt::format("'{}' is declared twice", parameter.name));
    }
    parameters.push_back(std::move(parameter));
    begin = end == lexed.code.end() ? end : end + 1;
  }
  return parameters;
}

std::string_view objection_to_name(std::string_view name) {
  if (name == "i") return "'i' is the index, and cannot name anything else";
  if (!is_identifier(name)) return "the name is not a C identifier";
  static_assert(longest_name == 200);
  if (name.size() > longest_name) return "the name has more than 200 bytes";
  if (is_keyword(name)) return "expected a name, not a keyword of OpenCL C";
  if (is_generated_name(name)) return "names that begin with cls_ or CLS_ belong to generated code";
  return {};
}

std::string describe(const Parameter& parameter) {
  return fmt::format("{}{}{} {}", parameter.is_const ? "const " : "", parameter.dtype.name(),
                     parameter.is_array ? "*" : "", parameter.name);
}

}  // namespace clsplice::detail
