#include "codegen/options.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "codegen/analysis/tokens.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace clsplice::detail {
namespace {

/// Splits at white space outside double quotes, and removes the quotes. `\"` is a quote that stays.
void append_words(std::string_view text, std::vector<std::string>& words) {
  if (text.find('\0') != npos) refuse("options: a null character would cut off the rest");
  std::string word;
  bool in_quotes = false;
  bool had_quotes = false;  // Then the word counts even if it is empty.
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\\\"")) {
      word += text[++at];
    } else if (text[at] == '"') {
      in_quotes = !in_quotes;
      had_quotes = true;
    } else if (std::isspace(static_cast<unsigned char>(text[at])) == 0) {
      word += text[at];
    } else if (in_quotes) {
      word += ' ';
    } else if (std::exchange(had_quotes, false) || !word.empty()) {
      words.push_back(std::exchange(word, {}));
    }
  }
  if (in_quotes) refuse("options: a quote is not closed in '{}'", text);
  if (had_quotes || !word.empty()) words.push_back(word);
}

/// `NAME`, or for a definition also `NAME(x, y)`.
bool names_macro(std::string_view text, bool may_take_parameters) {
  const Tokens tokens = lex(text).code;
  if (tokens.empty() || !tokens[0].is_identifier() || !text.starts_with(tokens[0].text)) return false;
  const std::string_view rest = text.substr(tokens[0].text.size());
  return rest.empty() || (may_take_parameters && rest.starts_with('(') && rest.find(')') == rest.size() - 1);
}

/// On a command line each definition ends with its word. In the source it must not take the next line with it.
std::string definition(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string name = assignment.substr(0, equals);
  if (!names_macro(name, /*may_take_parameters=*/true)) refuse("options: -D: '{}' cannot name a macro", name);
  const std::string line = fmt::format("#define {} {}", name, equals == npos ? "1" : assignment.substr(equals + 1));
  if (continues_on_next_line(line)) refuse("options: -D {} ends in a backslash", name);
  if (lex(line).open_comment_line != 0) refuse("options: -D {} opens a comment that never ends", name);
  return line + '\n';
}

/// Drivers have no way to escape a quote.
std::string word_for_driver(const std::string& word) {
  const bool needs_quotes = word.find(' ') != npos;
  if (word.find('"') != npos || word.ends_with('\\'))
    refuse("options: '{}' has a quote or ends in a backslash, so a driver would misread it", word);
  return needs_quotes ? fmt::format(" \"{}\"", word) : ' ' + word;
}

}  // namespace

bool BuildOptions::mentions(std::string_view text) const {
  return std::ranges::any_of(flags, [&](const std::string& flag) { return flag.find(text) != npos; });
}

bool BuildOptions::may_name_headers() const {
  return mentions("-include") || mentions("-imacros") || mentions("-isystem") || mentions("-iquote") ||
         mentions("-idirafter");
}

BuildOptions parse_options(const std::vector<std::string>& options) {
  std::vector<std::string> words;
  std::size_t length = 0;
  for (const std::string& option : options) {
    if ((length += option.size()) > longest_snippet) refuse("options: they have more than {} bytes", longest_snippet);
    append_words(without_byte_order_marks(option), words);
  }

  BuildOptions parsed;
  const auto pass_on = [&](const std::string& word) { parsed.for_driver += word_for_driver(word); };
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at].empty()) continue;
    const std::string flag = words[at].substr(0, 2);
    if (flag != "-D" && flag != "-U" && flag != "-I") {
      pass_on(parsed.flags.emplace_back(words[at]));
      continue;
    }
    if (words[at] == flag && (at + 1 == words.size() || words[at + 1].empty()))
      refuse("options: nothing follows {}", flag);
    const std::string value = words[at] == flag ? words[++at] : words[at].substr(2);
    if (flag == "-D") {
      parsed.definitions += definition(value);
    } else if (flag == "-U") {
      if (!names_macro(value, /*may_take_parameters=*/false)) refuse("options: -U: '{}' cannot name a macro", value);
      parsed.definitions += fmt::format("#undef {}\n", value);
    } else {
      if (parsed.include_dirs.size() == most_include_folders)
        refuse("options: there are more than {} -I folders", most_include_folders);
      parsed.include_dirs.emplace_back(value);
      pass_on(flag);
      pass_on(value);
    }
  }
  return parsed;
}

std::string without_include_dirs(const BuildOptions& options) {
  std::string line;
  for (const std::string& flag : options.flags) line += word_for_driver(flag);
  return line;
}

}  // namespace clsplice::detail
