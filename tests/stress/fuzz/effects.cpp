// What a snippet is said to do is consistent, ignores comments, and never shrinks when a statement is added.
// The input: snippet, preamble.
#include "codegen/analysis/effects.hpp"

#include <tuple>

#include "core/types.hpp"
#include "harness.hpp"

namespace clsplice::detail {
namespace {

auto claims(const ArrayUse& use) {
  return std::tie(use.may_read, use.may_write, use.reach.before, use.reach.after, use.surely_at_i);
}

}  // namespace

void fuzz(std::string_view input) {
  if (may_include_from_elsewhere(std::string(input))) return;
  const std::vector<std::string> parts = parts_of(input, 2);
  const std::string& snippet = parts[0];
  UserCode code;
  try {
    code = read_spec({.name = "k",
                      .arguments = "int* x, const float* y, tandem_rng* r, constant int* c, int s",
                      .preamble = parts[1],
                      .snippets = {{"operation", snippet}}},
                     {});
  } catch (const Error&) {
    return;
  }
  const Effects effects = effects_of(code, snippet, {"i"});
  const Effects commented = effects_of(code, "/* x[0] = 1; */ " + snippet + " // ++r[1]", {"i"});
  const Effects longer = effects_of(code, snippet + "\n\n; x[0] = 1;", {"i"});
  EXPECT(effects.arrays.size() == code.parameters.size());
  for (std::size_t index = 0; index < effects.arrays.size(); ++index) {
    const ArrayUse& use = effects.arrays[index];
    EXPECT(use.is_used() || !use.may_stray());
    EXPECT(!use.is_used() || code.parameters[index].is_array);
    EXPECT(!use.may_write || !code.parameters[index].in_constant_memory);
    EXPECT(!use.is_used() || longer.arrays[index].is_used());
    // A backslash at the end, or a quote that is open, would change what the comment is.
    if (snippet.find_first_of("\\\"'") == npos) EXPECT(claims(use) == claims(commented.arrays[index]));
  }
  EXPECT(longer.arrays[0].may_write && longer.arrays[0].may_stray());
}

}  // namespace clsplice::detail
