// Each spec of a manifest can be written, and what is written reads back as itself.
#include "core/types.hpp"
#include "harness.hpp"
#include "manifest/reading.hpp"
#include "manifest/writing.hpp"

namespace clsplice::detail {
namespace {

std::string written(const ListedSpec& listed) {
  const StructScope scope(listed.structs);
  return entry_text(*listed.kind, listed.spec);
}

}  // namespace

void fuzz(std::string_view input) {
  std::vector<ListedSpec> specs;
  try {
    specs = read_manifest(input, "m.toml", [](const ArgumentError&) {});
  } catch (const ArgumentError& error) {
    EXPECT(std::string_view(error.what()).starts_with("m.toml:"));
  }
  // Writing a spec opens its headers, and TOML's escapes could hide an include of any path.
  for (const std::string_view part : {"/", "..", "\\u", "\\U"}) {
    if (input.find(part) != npos) return;
  }
  specs.resize(std::min<std::size_t>(specs.size(), 4));
  for (const ListedSpec& listed : specs) {
    std::string text;
    try {
      text = written(listed);
    } catch (const Error&) {
      continue;  // Its options or its snippets are wrong, which only building would have shown.
    }
    const std::vector<ListedSpec> again = read_manifest(text, "again.toml", [](const ArgumentError&) {});
    if (again.empty()) continue;  // A required field has its default, and so was left out.
    EXPECT(again.size() == 1 && written(again.front()) == text);
  }
}

}  // namespace clsplice::detail
