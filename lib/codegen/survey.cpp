#include "codegen/survey.hpp"

#include <algorithm>
#include <fstream>
#include <span>
#include <sstream>

#include "codegen/diagnosis.hpp"
#include "codegen/digest.hpp"
#include "core/text.hpp"

namespace clsplice::detail {
namespace {

namespace fs = std::filesystem;

/// Whether the words around the address space at `at` include `const`.
bool is_const_qualified(const Tokens& tokens, std::size_t at) {
  while (at > 0 && tokens[at - 1].is_identifier()) --at;
  for (; at < tokens.size() && tokens[at].is_identifier(); ++at) {
    if (tokens[at].is("const")) return true;
  }
  return false;
}

class Surveyor {
 public:
  explicit Surveyor(const std::vector<fs::path>& include_dirs) : include_dirs_(include_dirs) {}

  /// Returns the digests of the headers that the text includes, a line for each `#include`.
  std::string read(const NamedText& text, const fs::path& directory, bool is_file_scope) {
    const LexedText lexed = lex(without_byte_order_mark(text.text));
    if (lexed.open_comment_line != 0) throw error_in(text, lexed.open_comment_line, "the comment never ends");
    result_.is_incomplete |= lexed.has_odd_spellings;
    result_.has_computed_include |= lexed.has_odd_spellings && text.text.find("include") != npos;
    note_words(lexed.code);
    if (is_file_scope) note_declarations(lexed.code);
    std::string digests;
    for (const Tokens& directive : lexed.directives) {
      if (directive.size() < 2) continue;
      if (directive[0].is_any({"define", "undef"})) {
        note_words(directive);
        note_macro(directive);
      } else if (directive[0].is_any({"include", "include_next", "import"})) {
        digests += follow_include(std::span(directive).subspan(1), directory);
      }
      for (std::size_t at = 0; at + 2 < directive.size(); ++at) {
        if (directive[at].text.starts_with("__has_include") && directive[at + 1].is("(")) {
          digests += follow_include(std::span(directive).subspan(at + 2), directory);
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
  void note_words(const Tokens& tokens) {
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      if (tokens[at].is_identifier()) result_.identifiers.insert(tokens[at].text);
      result_.may_drop_const |= tokens[at].is_any({"global", "__global"}) && !is_const_qualified(tokens, at);
    }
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
  std::string follow_include(std::span<const Token> tokens, const fs::path& directory) {
    std::string name;
    for (const Token& token : tokens) name += (token.follows_space && !name.empty() ? " " : "") + token.text;
    const std::size_t end = name.starts_with('"') ? name.find('"', 1) : name.starts_with('<') ? name.find('>') : npos;
    if (end == npos) {
      result_.has_computed_include = result_.is_incomplete = true;
      return {};
    }
    // Drivers search in different orders, so every candidate counts; but two that are alike count as one.
    std::vector<fs::path> places{directory, "."};
    places.insert(places.end(), include_dirs_.begin(), include_dirs_.end());
    std::string digests;
    for (const fs::path& place : places) {
      const std::string found = read_header(place / name.substr(1, end - 1));
      if (digests.find(found) == npos) digests += found + ' ';
    }
    result_.is_incomplete |= digests.empty();
    return digests + '\n';
  }

  /// Returns a digest of the header and of all that it includes; nothing if there is no such file.
  std::string read_header(const fs::path& candidate) {
    std::error_code error;
    const fs::path path = fs::canonical(candidate, error);
    if (error || !fs::is_regular_file(path, error)) return {};
    if (const auto known = digests_.find(path); known != digests_.end()) return known->second;
    const std::ifstream file(path, std::ios::binary);
    if (!file) return {};
    std::ostringstream contents;
    contents << file.rdbuf();
    const NamedText header{path.string(), contents.str()};
    result_.headers.push_back(header);
    const std::string own = digests_[path] = digest(header.text);  // For a header that includes itself.
    const std::string included = read(header, candidate.parent_path(), /*is_file_scope=*/true);
    return digests_[path] = digest(own + included);
  }

  std::map<fs::path, std::string> digests_;
  const std::vector<fs::path>& include_dirs_;
  Survey result_;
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
