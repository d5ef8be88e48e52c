#include "codegen/source.hpp"

namespace clsplice::detail {

void Source::add(std::string_view lines) {
  const std::vector<std::string_view> parts = split_lines(lines);
  for (const std::string_view line : parts) (text_ += line) += '\n';
  next_line_ += static_cast<int>(parts.size());
  if (continues_on_next_line(parts.back())) add("");
}

void Source::add_verbatim(const NamedText& text) {
  add_passage({std::make_shared<const NamedText>(text), 1, text.text});
}

void Source::add_passage(const Passage& passage) {
  stretches_.push_back(
      {passage.origin, passage.first_line, next_line_, static_cast<int>(split_lines(passage.lines).size())});
  add(passage.lines);
}

void Source::add_on_behalf_of(const NamedText& origin, int origin_line, std::string_view line) {
  add_on_behalf_of(std::make_shared<const NamedText>(origin), origin_line, line);
}

void Source::add_on_behalf_of(Origin origin, int origin_line, std::string_view line) {
  stretches_.push_back({std::move(origin), origin_line, next_line_, 1});
  add(line);
}

}  // namespace clsplice::detail
