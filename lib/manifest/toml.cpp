#include "manifest/toml.hpp"

#include <algorithm>

#include "core/check.hpp"
#include "core/limits.hpp"

namespace clsplice::detail {
namespace {

/// The place of the last character of the string that starts at `at`.
std::size_t end_of_toml_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string three(3, quote);
  const std::string_view delimiter = std::string_view(three).substr(0, text.substr(at).starts_with(three) ? 3 : 1);
  at += delimiter.size();
  while (at < text.size() && !(text[at] == quote && text.substr(at).starts_with(delimiter))) {
    at += quote == '"' && text[at] == '\\' ? 2U : 1U;
  }
  // Up to two more quotes belong to a string of several lines.
  if (delimiter.size() == 3) return std::min({text.find_first_not_of(quote, at), at + 5, text.size()}) - 1;
  return std::min(at, text.size() - 1);
}

/// toml++ follows a dotted key to any depth, and then recurses over the tables that it has made.
void require_modest_toml(std::string_view text, const std::string& file) {
  std::size_t depth = 0;
  std::size_t dots = 0;  // In the key or the number that is being read.
  std::size_t tables = 0;
  bool is_header = true;  // Until the line has an `=`.
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '\'') at = end_of_toml_string(text, at);
    if (c == '#') at = std::min(text.find('\n', at), text.size()) - 1;
    if (c == '.') ++dots;
    if (c == '[' || c == '{') ++depth;
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if (c == '=' || (c == ']' && is_header)) tables += dots + (c == ']' && depth == 0 ? 1 : 0);
    if (c == '=' || c == ',' || c == ']' || c == '\n') dots = 0;
    if (c == '=' || (c == '\n' && depth == 0)) is_header = c == '\n';

    const auto line = [&] { return std::ranges::count(text.substr(0, at), '\n') + 1; };
    if (depth > deepest_toml || dots >= deepest_toml)
      refuse("{}:{}: brackets or dotted keys are nested more than {} deep", file, line(), deepest_toml);
    if (tables > most_toml_tables) refuse("{}:{}: there are more than {} tables", file, line(), most_toml_tables);
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& file) {
  require_modest_toml(text, file);
  return toml::parse(text);
}

}  // namespace clsplice::detail
