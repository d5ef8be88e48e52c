// The comparison of a `unique` that is given none.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "algorithms/select/sieve.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

struct Comparison {
  std::string loops;  ///< Over the arrays that the path goes through.
  std::string test;
};

/// Appends one for each number or vector within the part of `a` and `b` that `path` leads to.
void add_comparisons(std::vector<Comparison>& found, const DType& dtype, const std::string& path,
                     const std::string& loops, std::span<const std::size_t> extents = {}) {
  if (!extents.empty()) {
    const std::string index = fmt::format("k{}", std::ranges::count(path, '['));
    add_comparisons(found, dtype, fmt::format("{}[{}]", path, index),
                    fmt::format("{0}for (int {1} = 0; {1} < {2}; ++{1}) ", loops, index, extents.front()),
                    extents.subspan(1));
  } else if (dtype.kind() == Kind::structure) {
    for (const StructMember& member : dtype.members())
      add_comparisons(found, member.dtype, path + '.' + member.name, loops, member.extents);
  } else if (dtype.kind() == Kind::complex) {
    found.push_back({loops, fmt::format("a{0}.real == b{0}.real && a{0}.imag == b{0}.imag", path)});
  } else {
    found.push_back(
        {loops, dtype.lanes() > 1 ? fmt::format("all(a{0} == b{0})", path) : fmt::format("a{0} == b{0}", path)});
  }
}

}  // namespace

SelectSpec with_default_comparison(SelectSpec spec, bool has_other_snippets) {
  // The user's macros and options could change what `==` does. Only a type of the preamble's still needs them.
  const auto is_opaque = [](const DType& dtype) { return dtype.kind() == Kind::opaque; };
  if (!has_other_snippets && !is_opaque(spec.dtype) &&
      std::ranges::none_of(spec.extra_args, is_opaque, &Parameter::dtype)) {
    spec.preamble = {};
    spec.options = {};
  }
  std::vector<Comparison> comparisons;
  add_comparisons(comparisons, spec.dtype, "", "");
  std::vector<std::string> tests;
  for (const auto& [loops, test] : comparisons) {
    if (loops.empty()) tests.push_back(test);
  }
  constexpr std::size_t most_terms = 64;
  if (tests.size() == comparisons.size() && tests.size() <= most_terms) {
    spec.test = fmt::format("{}", fmt::join(tests, " && "));
    return spec;
  }
  // Loops and statements keep the text within the limits on a snippet, and pointers spare the copies.
  comparisons.clear();
  add_comparisons(comparisons, spec.dtype, "[0]", "");
  std::string statements;
  for (const auto& [loops, test] : comparisons)
    statements += fmt::format("  {}if (!({})) return false;\n", loops, test);
  spec.test = "are_equal_elements(ary + i - 1, ary + i)";
  spec.preamble += fmt::format(
      "\nstatic inline bool are_equal_elements(global const {0}* a, global const {0}* b) {{\n{1}  return true;\n}}",
      spec.dtype.name(), statements);
  return spec;
}

}  // namespace clsplice::detail
