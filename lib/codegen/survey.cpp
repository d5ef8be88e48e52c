#include "codegen/survey.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <system_error>

#include "codegen/diagnosis.hpp"
#include "codegen/digest.hpp"
#include "core/files.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace clsplice::detail {
namespace {

namespace fs = std::filesystem;

/// Whether some run of words has the address space but no `const`.
bool spells_writable_global(const Tokens& tokens) {
  for (auto begin = tokens.begin(); begin != tokens.end();) {
    const auto end = std::ranges::find_if_not(begin, tokens.end(), &Token::is_identifier);
    const auto has = [&](std::string_view word) { return std::ranges::find(begin, end, word, &Token::text) != end; };
    if ((has("global") || has("__global")) && !has("const")) return true;
    begin = end == tokens.end() ? end : end + 1;
  }
  return false;
}

void require_shallow_brackets(const NamedText& text, const LexedText& lexed) {
  if (has_alternatives(lexed)) return;
  std::ptrdiff_t depth = 0;
  for (const Token& token : lexed.code) {
    if ((depth += token.nesting()) > std::ptrdiff_t{deepest_brackets})
      throw error_in(text, token.line, fmt::format("brackets are nested more than {} deep", deepest_brackets));
  }
}

void require_short_expressions(const NamedText& text, const Tokens& tokens) {
  std::vector<std::size_t> outer;  // The length at each bracket that is open.
  std::size_t length = 0;
  std::size_t operators = 0;
  for (const Token& token : tokens) {
    const bool ends_expression = token.is_any({",", ";", "}"});
    if (token.nesting() < 0 && !outer.empty()) {
      length = outer.back();
      outer.pop_back();
    }
    length = !ends_expression ? length + 1 : outer.empty() ? 0 : outer.back();
    if (token.nesting() > 0) outer.push_back(length);
    operators = token.kind == Token::Kind::punctuator && token.nesting() == 0 && !ends_expression ? operators + 1 : 0;
    if (length > longest_expression)
      throw error_in(text, token.line, fmt::format("an expression has more than {} tokens", longest_expression));
    if (operators > most_operators_in_a_row)
      throw error_in(text, token.line, fmt::format("more than {} operators stand in a row", most_operators_in_a_row));
  }
}

/// What stands between the quotes or the angle brackets with which the tokens begin.
std::optional<std::string> header_name(std::span<const Token> tokens) {
  constexpr std::size_t longest_path = 4096;
  const char opening = tokens.front().text.front();
  if (opening != '"' && opening != '<') return std::nullopt;
  std::string name;
  for (const Token& token : tokens) {
    const std::size_t from = std::max<std::size_t>(name.size(), 1);
    name += (token.follows_space && !name.empty() ? " " : "") + token.text;
    if (const std::size_t end = name.find(opening == '<' ? '>' : '"', from); end != npos)
      return name.substr(1, end - 1);
    if (name.size() > longest_path) break;
  }
  return std::nullopt;
}

class Surveyor {
 public:
  explicit Surveyor(const std::vector<fs::path>& include_dirs) : include_dirs_(include_dirs) {}

  /// Returns the digests of the headers that the text includes, a line for each `#include`.
  std::string read(const NamedText& text, const fs::path& directory, bool is_file_scope) {
    const LexedText lexed = lex(without_byte_order_mark(text.text));
    if (lexed.open_comment_line != 0) throw error_in(text, lexed.open_comment_line, "the comment never ends");
    require_shallow_brackets(text, lexed);
    require_short_expressions(text, lexed.code);
    if (text.name == "preamble") bytes_ += text.text.size();
    result_.is_incomplete |= lexed.has_odd_spellings;
    result_.has_computed_include |= lexed.has_odd_spellings && text.text.find("include") != npos;
    note_words(lexed.code);
    if (is_file_scope) note_declarations(lexed.code);
    std::string digests;
    for (const Tokens& directive : lexed.directives) {
      if (directive.size() < 2) continue;
      if (directive[0].is_any({"define", "undef"})) {
        if (!directive[1].is_identifier()) continue;  // Allowed in a branch that is left out.
        note_words(directive);
        note_macro(directive);
      } else if (directive[0].is_any({"include", "include_next", "import"})) {
        digests += follow_include(text, std::span(directive).subspan(1), directory);
      }
      for (std::size_t at = 0; at + 2 < directive.size(); ++at) {
        if (directive[at].text.starts_with("__has_include") && directive[at + 1].is("(")) {
          digests += follow_include(text, std::span(directive).subspan(at + 2), directory);
        }
      }
    }
    return digests;
  }

  Survey finish() {
    result_.may_drop_const |= result_.is_incomplete;
    return std::move(result_);
  }

 private:
  /// Where a header is named.
  struct Mention {
    const NamedText& text;
    int line;

    [[noreturn]] void reject(std::string_view complaint) const { throw error_in(text, line, complaint); }
  };

  void note_words(const Tokens& tokens) {
    for (const Token& token : tokens) {
      if (token.is_identifier()) result_.identifiers.insert(token.text);
    }
    result_.may_drop_const |= spells_writable_global(tokens);
  }

  void note_declarations(const Tokens& tokens) {
    int depth = tokens.empty() ? 0 : tokens[0].nesting();
    for (std::size_t at = 1; at + 1 < tokens.size(); depth += tokens[at++].nesting()) {
      const Token& before = tokens[at - 1];
      if (depth != 0 || !tokens[at].is_identifier() || !(before.is_identifier() || before.is_any({"*", "}", ")", ","})))
        continue;
      if (!before.is("struct") && tokens[at + 1].is_any({"(", "[", "=", ",", ";"}))
        result_.declared_names.insert(tokens[at].text);
      if (before.is("struct") && tokens[at + 1].is("{")) result_.declared_tags.insert(tokens[at].text);
    }
  }

  void note_macro(const Tokens& directive) {
    auto body = directive.begin() + 2;
    NameSet parameters{"__VA_ARGS__"};
    if (body != directive.end() && body->is("(") && !body->follows_space) {
      for (; body != directive.end() && !body->is(")"); ++body) parameters.insert(body->text);
      if (body != directive.end()) ++body;
    }
    Tokens& bodies = result_.macros[directive[1].text];
    for (; body != directive.end(); ++body) {
      const bool is_parameter = body->is_identifier() && parameters.contains(body->text);
      bodies.push_back(is_parameter ? Token{Token::Kind::identifier, "0"} : *body);
    }
    bodies.push_back({Token::Kind::punctuator, ";"});
  }

  /// `tokens` begin with the header's name.
  std::string follow_include(const NamedText& text, std::span<const Token> tokens, const fs::path& directory) {
    const Mention mention{text, tokens.front().line};
    if (++includes_ > most_includes) mention.reject(fmt::format("there are more than {} includes", most_includes));
    const std::optional<std::string> name = header_name(tokens);
    if (!name) {
      result_.has_computed_include = result_.is_incomplete = true;
      return {};
    }
    // Drivers search in different orders, so every candidate counts; but two that are alike count as one.
    std::vector<fs::path> places{directory, "."};
    places.insert(places.end(), include_dirs_.begin(), include_dirs_.end());
    std::string digests;
    for (const fs::path& place : places) {
      const std::string found = read_header(place / *name, mention);
      if (digests.find(found) == npos) digests += found + ' ';
    }
    result_.is_incomplete |= digests.empty();
    return digests + '\n';
  }

  /// Returns a digest of the header and of all that it includes; nothing if there is no such file.
  std::string read_header(const fs::path& candidate, const Mention& mention) {
    std::error_code error;
    const fs::path path = fs::canonical(candidate, error);
    if (error || !fs::is_regular_file(path, error)) return {};
    if (const auto known = digests_.find(path); known != digests_.end()) return known->second;
    NamedText header{path.string()};
    try {
      header.text = File(path, O_RDONLY).read(longest_preamble + 1);
    } catch (const std::system_error&) {
      return {};
    }
    if ((bytes_ += header.text.size()) > longest_preamble)
      mention.reject(fmt::format("the preamble and the headers have more than {} bytes", longest_preamble));
    if (++depth_ > deepest_includes)
      mention.reject(fmt::format("headers are nested more than {} deep", deepest_includes));
    result_.headers.push_back(header);
    const std::string own = digests_[path] = digest(header.text);  // For a header that includes itself.
    const std::string included = read(header, candidate.parent_path(), /*is_file_scope=*/true);
    --depth_;
    return digests_[path] = digest(own + included);
  }

  std::map<fs::path, std::string> digests_;
  const std::vector<fs::path>& include_dirs_;
  Survey result_;
  std::size_t bytes_ = 0;  // Of the preamble and the headers.
  std::size_t includes_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace

Survey survey(const std::vector<NamedText>& texts, const std::vector<fs::path>& include_dirs) {
  Surveyor surveyor(include_dirs);
  std::string digests;
  for (const NamedText& text : texts) digests += surveyor.read(text, ".", /*is_file_scope=*/text.name == "preamble");
  Survey result = surveyor.finish();
  if (!digests.empty()) result.header_digest = digest(digests);
  return result;
}

}  // namespace clsplice::detail
