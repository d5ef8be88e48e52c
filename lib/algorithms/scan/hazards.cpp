#include "algorithms/scan/hazards.hpp"

#include <fmt/format.h>

namespace clsplice::detail {
namespace {

std::string with_doubt(std::string hazard, const Effects& effects) {
  return effects.doubt.empty() ? std::move(hazard) : fmt::format("{} ({})", hazard, effects.doubt);
}

/// Sharing is harmless only if each index reads and then writes an element that no other index touches.
bool conflict(const ArrayUse& read, const ArrayUse& written, bool elements_coincide) {
  return read.is_used && written.may_write && (read.may_stray || written.may_stray || !elements_coincide);
}

std::string describe_conflict(const UserCode& code, const ScanSnippets& snippets, std::size_t read,
                              std::size_t written) {
  return with_doubt(fmt::format("the output statement may write elements of '{}' that another index reads from '{}'",
                                code.parameters[written].name, code.parameters[read].name),
                    snippets.output.doubt.empty() ? snippets.reading : snippets.output);
}

}  // namespace

std::string hazard_in_spec(const UserCode& code, const ScanSnippets& snippets) {
  if (snippets.reading.may_print) return "a snippet may print";
  for (std::size_t index = 0; index < code.parameters.size(); ++index) {
    if (snippets.reading.arrays[index].may_write) {
      return with_doubt(
          fmt::format("a snippet before the output statement may write '{}'", code.parameters[index].name),
          snippets.reading);
    }
    if (conflict(snippets.reading.arrays[index], snippets.output.arrays[index], /*elements_coincide=*/true)) {
      return describe_conflict(code, snippets, index, index);
    }
  }
  return {};
}

std::string hazard_in_call(const UserCode& code, const ScanSnippets& snippets, const Binding& binding) {
  for (std::size_t read = 0; read < code.parameters.size(); ++read) {
    for (std::size_t written = 0; written < code.parameters.size(); ++written) {
      const ArrayView* source = binding.array(read);
      const ArrayView* destination = binding.array(written);
      if (source == nullptr || destination == nullptr || !source->overlaps(*destination)) continue;
      const bool elements_coincide =
          source->start_in_root() == destination->start_in_root() && source->dtype.size() == destination->dtype.size();
      if (conflict(snippets.reading.arrays[read], snippets.output.arrays[written], elements_coincide)) {
        return describe_conflict(code, snippets, read, written);
      }
    }
  }
  return {};
}

}  // namespace clsplice::detail
