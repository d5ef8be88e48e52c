#include "codegen/templates.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace clsplice::detail {
namespace {

struct TemplateSplicer {
  void add(std::string_view path, std::string_view prefix) {
    constexpr std::string_view include = "#include \"";
    constexpr std::string_view set_prefix = "#define CLS_PREFIX ";
    const std::string_view text = template_text(path);
    if (!seen.emplace(path, text.find("CLS_OF(") != npos ? prefix : "").second) return;
    const auto origin = std::make_shared<const NamedText>(NamedText{std::string(path), std::string(text)});
    Passage passage{origin, 1, {}};
    int number = 0;
    for (const std::string_view line : split_lines(text)) {
      ++number;
      if (line.starts_with(set_prefix)) prefix = line.substr(set_prefix.size());
      if (line.starts_with(include)) {
        passages.push_back(std::exchange(passage, {origin, number + 1, {}}));
        add(line.substr(include.size(), line.rfind('"') - include.size()), prefix);
      } else {
        (passage.lines += line) += '\n';
      }
    }
    passages.push_back(std::move(passage));
  }

  std::set<std::pair<std::string_view, std::string_view>> seen;
  std::vector<Passage> passages;
};

}  // namespace

std::vector<Passage> splice_templates(std::span<const std::string_view> paths) {
  TemplateSplicer splicer;
  for (const std::string_view path : paths) splicer.add(path, "");
  return std::move(splicer.passages);
}

bool includes_template(std::span<const std::string_view> paths, std::string_view path) {
  return std::ranges::any_of(splice_templates(paths),
                             [&](const Passage& passage) { return passage.origin->name == path; });
}

}  // namespace clsplice::detail
