#include "codegen/options.hpp"

#include <cctype>
#include <string_view>
#include <utility>

#include "core/check.hpp"

namespace clsplice::detail {
namespace {

/// Splits at white space outside double quotes, and removes the quotes. `\"` is a quote that stays.
void append_words(std::string_view text, std::vector<std::string>& words) {
  std::string word;
  bool in_quotes = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\\\"")) {
      word += text[++at];
    } else if (text[at] == '"') {
      in_quotes = !in_quotes;
    } else if (std::isspace(static_cast<unsigned char>(text[at])) == 0) {
      word += text[at];
    } else if (in_quotes) {
      word += ' ';
    } else if (!word.empty()) {
      words.push_back(std::exchange(word, {}));
    }
  }
  if (in_quotes) refuse("options: a quote is not closed in '{}'", text);
  if (!word.empty()) words.push_back(word);
}

std::string definition(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) return fmt::format("#define {} 1\n", assignment);
  return fmt::format("#define {} {}\n", assignment.substr(0, equals), assignment.substr(equals + 1));
}

}  // namespace

BuildOptions parse_options(const std::vector<std::string>& options) {
  std::vector<std::string> words;
  for (const std::string& option : options) append_words(option, words);

  BuildOptions parsed;
  const auto pass_on = [&](const std::string& word) {
    parsed.for_driver += word.find(' ') == std::string::npos ? fmt::format(" {}", word) : fmt::format(" \"{}\"", word);
  };
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string flag = words[at].substr(0, 2);
    if (flag != "-D" && flag != "-U" && flag != "-I") {
      pass_on(parsed.flags.emplace_back(words[at]));
      continue;
    }
    if (words[at] == flag && at + 1 == words.size()) refuse("options: nothing follows {}", flag);
    const std::string value = words[at] == flag ? words[++at] : words[at].substr(2);
    if (flag == "-D") {
      parsed.definitions += definition(value);
    } else if (flag == "-U") {
      parsed.definitions += fmt::format("#undef {}\n", value);
    } else {
      parsed.include_dirs.emplace_back(value);
      pass_on(flag);
      pass_on(value);
    }
  }
  return parsed;
}

}  // namespace clsplice::detail
