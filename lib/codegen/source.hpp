// Generated source, with a map from its lines back to the snippets. Not every compiler honours `#line`.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "codegen/analysis/survey.hpp"

namespace clsplice::detail {

class Source {
 public:
  using Origin = std::shared_ptr<const NamedText>;

  /// Consecutive lines that stand for consecutive lines of a named text.
  struct Stretch {
    Origin origin;
    int origin_line = 1;
    int first_line = 1;
    int line_count = 1;
  };

  /// Appends generated lines.
  void add(std::string_view lines) {
    const std::vector<std::string_view> parts = split_lines(lines);
    for (const std::string_view line : parts) (text_ += line) += '\n';
    next_line_ += static_cast<int>(parts.size());
    if (continues_on_next_line(parts.back())) add("");
  }
  /// Appends a snippet or a template, verbatim, on lines of its own.
  void add_verbatim(const NamedText& text) { add_passage({std::make_shared<const NamedText>(text), 1, text.text}); }
  void add_passage(const Passage& passage) {
    stretches_.push_back(
        {passage.origin, passage.first_line, next_line_, static_cast<int>(split_lines(passage.lines).size())});
    add(passage.lines);
  }
  /// Appends a generated line whose errors are reported at a line of `origin`.
  void add_on_behalf_of(const NamedText& origin, int origin_line, std::string_view line) {
    add_on_behalf_of(std::make_shared<const NamedText>(origin), origin_line, line);
  }
  /// The same, where many lines have one origin.
  void add_on_behalf_of(Origin origin, int origin_line, std::string_view line) {
    stretches_.push_back({std::move(origin), origin_line, next_line_, 1});
    add(line);
  }

  const std::string& text() const { return text_; }
  const std::vector<Stretch>& stretches() const { return stretches_; }

 private:
  std::string text_;
  std::vector<Stretch> stretches_;
  int next_line_ = 1;
};

}  // namespace clsplice::detail
