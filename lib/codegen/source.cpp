#include "codegen/source.hpp"

namespace clsplice::detail {

void Source::add(std::string_view lines) {
  const std::vector<std::string_view> parts = split_lines(lines);
  for (const std::string_view line : parts) (text_ += line) += '\n';
  next_line_ += static_cast<int>(parts.size());
  // Or the next line would be joined to this one.
  const std::size_t last = parts.back().find_last_not_of(" \t");
  if (last != std::string_view::npos && parts.back()[last] == '\\') add("");
}

void Source::add_verbatim(const NamedText& text) {
  stretches_.push_back({text, 1, next_line_, static_cast<int>(split_lines(text.text).size())});
  add(text.text);
}

void Source::add_on_behalf_of(const NamedText& origin, int origin_line, std::string_view line) {
  stretches_.push_back({origin, origin_line, next_line_, 1});
  add(line);
}

}  // namespace clsplice::detail
