#include "codegen/survey.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "codegen/diagnosis.hpp"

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

  void read(const NamedText& text, const fs::path& directory, bool is_file_scope) {
    const LexedText lexed = lex(text.text);
    if (lexed.open_comment_line != 0) throw error_in(text, lexed.open_comment_line, "the comment never ends");
    result_.is_incomplete |= lexed.has_odd_spellings;
    note_words(lexed.code);
    if (is_file_scope) note_declarations(lexed.code);
    for (const Tokens& directive : lexed.directives) {
      if (directive.size() < 2) continue;
      if (directive[0].is_any({"define", "undef"})) {
        note_words(directive);
        note_macro(directive);
      } else if (directive[0].is_any({"include", "include_next", "import"})) {
        follow_include(directive, directory);
      }
    }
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

  void follow_include(const Tokens& directive, const fs::path& directory) {
    std::string name;
    for (auto token = directive.begin() + 1; token != directive.end(); ++token) name += token->text;
    if (name.size() < 2 || (name[0] != '"' && name[0] != '<')) {
      result_.has_computed_include = result_.is_incomplete = true;
      return;
    }
    // Drivers search in different orders, so every candidate counts.
    std::vector<fs::path> places{directory, "."};
    places.insert(places.end(), include_dirs_.begin(), include_dirs_.end());
    bool found = false;
    for (const fs::path& place : places) found |= read_header(place / name.substr(1, name.size() - 2));
    result_.is_incomplete |= !found;
  }

  bool read_header(const fs::path& candidate) {
    std::error_code error;
    const fs::path path = fs::canonical(candidate, error);
    if (error || !fs::is_regular_file(path, error)) return false;
    if (std::ranges::count(result_.headers, path.string(), &NamedText::name) != 0) return true;
    const std::ifstream file(path, std::ios::binary);
    if (!file) return false;
    std::ostringstream contents;
    contents << file.rdbuf();
    const NamedText header{path.string(), contents.str()};
    result_.headers.push_back(header);
    read(header, candidate.parent_path(), /*is_file_scope=*/true);
    return true;
  }

  const std::vector<fs::path>& include_dirs_;
  Survey result_;
};

}  // namespace

Survey survey(const std::vector<NamedText>& texts, const std::vector<fs::path>& include_dirs) {
  Surveyor surveyor(include_dirs);
  for (const NamedText& text : texts) surveyor.read(text, ".", /*is_file_scope=*/text.name == "preamble");
  return surveyor.finish();
}

}  // namespace clsplice::detail
