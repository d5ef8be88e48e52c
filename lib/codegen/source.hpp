// Generated source, with a map from its lines back to the snippets. Not every compiler honours `#line`.
#pragma once

#include <memory>
#include <string>
#include <string_view>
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
  void add(std::string_view lines);
  /// Appends a snippet or a template, verbatim, on lines of its own.
  void add_verbatim(const NamedText& text);
  void add_passage(const Passage& passage);
  /// Appends a generated line whose errors are reported at a line of `origin`.
  void add_on_behalf_of(const NamedText& origin, int origin_line, std::string_view line);
  /// The same, where many lines have one origin.
  void add_on_behalf_of(Origin origin, int origin_line, std::string_view line);

  const std::string& text() const { return text_; }
  const std::vector<Stretch>& stretches() const { return stretches_; }

 private:
  std::string text_;
  std::vector<Stretch> stretches_;
  int next_line_ = 1;
};

}  // namespace clsplice::detail
