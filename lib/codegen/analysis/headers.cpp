#include "codegen/analysis/headers.hpp"

#include <algorithm>
#include <system_error>

namespace clsplice::detail {

std::optional<HeaderName> header_name(std::span<const Token> tokens) {
  constexpr std::size_t longest_path = 4096;
  const char opening = tokens.empty() ? ' ' : tokens.front().text.front();
  if (opening != '"' && opening != '<') return std::nullopt;
  std::string name;
  for (std::size_t at = 0; at < tokens.size() && name.size() <= longest_path; ++at) {
    const std::size_t from = std::max<std::size_t>(name.size(), 1);
    name += (tokens[at].follows_space && !name.empty() ? " " : "") + tokens[at].text;
    if (const std::size_t end = name.find(opening == '<' ? '>' : '"', from); end != npos)
      return HeaderName{name.substr(1, end - 1), opening == '"', at + 1};
  }
  return std::nullopt;
}

std::optional<std::filesystem::path> find_header(const HeaderName& name, const std::filesystem::path& beside,
                                                 const std::vector<std::filesystem::path>& include_dirs) {
  std::vector<std::filesystem::path> places{name.is_quoted ? beside : ".", "."};
  places.insert(places.end(), include_dirs.begin(), include_dirs.end());
  for (const std::filesystem::path& place : places) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(place / name.path, ignored)) return place / name.path;
  }
  return std::nullopt;
}

std::string include_guard(const LexedText& header) {
  const std::vector<Tokens>& lines = header.directives;
  if (lines.size() < 3 || lines[1].size() < 2 || !lines[1][0].is("define")) return {};
  const std::string& name = lines[1][1].text;
  std::string test;
  for (const Token& token : lines[0]) test += token.is_any({"(", ")"}) ? "" : token.text;
  if (test != "ifndef" + name && test != "if!defined" + name) return {};
  int depth = 0;
  for (const Tokens& line : lines) {
    const std::string word = line.empty() ? "" : line[0].text;
    if (depth == 1 && (word.starts_with("el") || word == "endif")) return &line == &lines.back() ? name : "";
    depth += word.starts_with("if") ? 1 : word == "endif" ? -1 : 0;
  }
  return {};
}

bool has_pragma_once(const LexedText& header) {
  return std::ranges::any_of(header.directives, [](const Tokens& directive) {
    return directive.size() == 2 && directive[0].is("pragma") && directive[1].is("once");
  });
}

}  // namespace clsplice::detail
