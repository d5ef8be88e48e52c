#include "algorithms/scan/hazards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "algorithms/scan/edges.hpp"

namespace clsplice::detail {
namespace {

/// Two parameters that share memory. They may be the same one.
struct Overlap {
  std::size_t first;                  ///< As the snippets before the output statement use it.
  std::size_t second;                 ///< As any snippet does.
  std::optional<std::int64_t> shift;  ///< The first's index of the second's element 0, if their elements line up.
};

Hazard with_doubt(ScanPath path, std::string reason, const Effects& effects) {
  return {path, effects.doubt.empty() ? std::move(reason) : fmt::format("{} ({})", reason, effects.doubt)};
}

/// The most by which two indices differ that touch one element, one through each parameter.
std::int64_t greatest_distance(const Overlap& overlap, const Reach& first, const Reach& second) {
  if (!overlap.shift) return Reach::unbounded;
  return std::max(first.before + second.after + *overlap.shift, first.after + second.before - *overlap.shift);
}

Hazard hazard_in(const UserCode& code, const ScanSnippets& snippets, const Overlap& overlap) {
  const ArrayUse& input = snippets.reading.arrays[overlap.first];
  const ArrayUse& output = snippets.output.arrays[overlap.second];
  const std::string& first = code.parameters[overlap.first].name;
  const std::string& second = code.parameters[overlap.second].name;
  // Otherwise a second evaluation only stores the same again.
  if (input.may_write && snippets.reading.arrays[overlap.second].may_read) {
    return with_doubt(ScanPath::staged,
                      fmt::format("an input may write elements of '{}' that one reads from '{}'", first, second),
                      snippets.reading);
  }
  const bool overwrites_input = input.may_read && output.may_write;
  const std::int64_t distance = greatest_distance(overlap, input.reach, output.reach);
  // An index's own input always comes before its output.
  if (distance == 0) return {overwrites_input ? ScanPath::in_place : ScanPath::direct};
  const Effects& doubted = snippets.output.doubt.empty() ? snippets.reading : snippets.output;
  if (input.may_write && output.is_used()) {
    return with_doubt(
        ScanPath::staged,
        fmt::format("an input may write elements of '{}' that another index's output uses in '{}'", first, second),
        doubted);
  }
  if (!overwrites_input) return {};
  return with_doubt(
      std::cmp_less_equal(distance, scan_edge) ? ScanPath::edges : ScanPath::staged,
      fmt::format("the output statement may write elements of '{}' that another index reads from '{}'", second, first),
      doubted);
}

std::optional<std::int64_t> shift_between(const ArrayView& first, const ArrayView& second) {
  const auto bytes = static_cast<std::int64_t>(second.start_in_root() - first.start_in_root());
  const auto size = static_cast<std::int64_t>(first.dtype.size());
  return first.dtype.size() == second.dtype.size() && bytes % size == 0 ? std::optional(bytes / size) : std::nullopt;
}

}  // namespace

Hazard& Hazard::operator|=(Hazard other) {
  if (other.path > path) *this = std::move(other);
  return *this;
}

std::string_view log_words(ScanPath path) {
  constexpr std::array words{"direct", "direct", "with saved edges because ", "staged because "};
  return words.at(static_cast<std::size_t>(path));
}

Hazard hazard_in_spec(const UserCode& code, const ScanSnippets& snippets) {
  if (snippets.reading.may_print) return {ScanPath::staged, "a snippet before the output statement may print"};
  Hazard worst;
  for (std::size_t index = 0; index < code.parameters.size(); ++index) {
    if (snippets.combining.arrays[index].may_write) {
      return with_doubt(ScanPath::staged,
                        fmt::format("the operator or the neutral may write '{}'", code.parameters[index].name),
                        snippets.combining);
    }
    worst |= hazard_in(code, snippets, {index, index, 0});
  }
  return worst;
}

Hazard hazard_in_call(const UserCode& code, const ScanSnippets& snippets, const Binding& binding) {
  Hazard worst;
  for (std::size_t first = 0; first < code.parameters.size(); ++first) {
    for (std::size_t second = 0; second < code.parameters.size(); ++second) {
      const ArrayView* one = binding.array(first);
      const ArrayView* other = binding.array(second);
      if (first == second || one == nullptr || other == nullptr || !one->overlaps(*other)) continue;
      worst |= hazard_in(code, snippets, {first, second, shift_between(*one, *other)});
    }
  }
  return worst;
}

}  // namespace clsplice::detail
