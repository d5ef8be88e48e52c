#include "codegen/tandem.hpp"

#include <algorithm>
#include <array>

#include "codegen/declarations.hpp"
#include "codegen/templates.hpp"
#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice::detail {
namespace {

constexpr std::array<std::pair<TandemPart, std::string_view>, 5> tandem_files{
    {{TandemPart::exact, "base/tandem.cl"},
     {TandemPart::rounded, "base/tandem_rounded.cl"},
     {TandemPart::normal, "base/tandem_layers.cl"},
     {TandemPart::normal, "base/tandem_heights.cl"},
     {TandemPart::normal, "base/tandem_normal.cl"}}};

/// The first part that has each of the generator's names.
const std::map<std::string, TandemPart>& tandem_names() {
  static const auto& names = *[] {
    auto* found = new std::map<std::string, TandemPart>;  // Outlives users' static objects.
    for (const auto& [part, path] : tandem_files) {
      const std::string_view text = template_text(path);
      for (std::size_t at = text.find("tandem_"); at != npos; at = text.find("tandem_", at + 1)) {
        const std::size_t end = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_", at);
        found->emplace(text.substr(at, end - at), part);
      }
    }
    return found;
  }();
  return names;
}

/// Drivers have options of their own, so only those known to be harmless pass.
void require_strict_options(const UserCode& code) {
  constexpr std::array harmless{"-w",
                                "-W",
                                "-g",
                                "-cl-std=",
                                "-cl-opt-disable",
                                "-cl-kernel-arg-info",
                                "-cl-strict-aliasing",
                                "-cl-uniform-work-group-size",
                                "-cl-fp32-correctly-rounded-divide-sqrt",
                                "-cl-nv-verbose",
                                "-cl-nv-maxrregcount",
                                "-cl-nv-opt-level"};
  for (const std::string& flag : code.options.flags) {
    if (std::ranges::any_of(harmless, [&](const char* start) { return flag.starts_with(start); })) continue;
    refuse("{}: options: {} could change the bits of normal, exponential and scaled random draws, {}", code.name, flag,
           code.survey.is_incomplete ? "which a header that was not found may use" : "which the spec uses");
  }
}

}  // namespace

TandemPart tandem_part_used(const UserCode& code) {
  const bool brings_own = code.survey.declares(tandem_rng_type().name());
  TandemPart part = std::ranges::count(code.records, tandem_rng_type()) != 0 ? TandemPart::exact : TandemPart::none;
  for (const std::string& word : code.survey.identifiers) {
    if (!word.starts_with("tandem_") || code.parameter_index(word) || (code.survey.declares(word) && !brings_own))
      continue;
    if (word.ends_with('_')) return TandemPart::normal;  // A macro may paste any name onto it.
    if (const auto known = tandem_names().find(word); known != tandem_names().end())
      part = std::max(part, known->second);
  }
  return part != TandemPart::none && code.survey.is_incomplete ? TandemPart::normal : part;
}

void add_tandem_source(Source& source, const UserCode& code, const DeviceFacts& device) {
  if (code.tandem >= TandemPart::rounded) {
    require_strict_options(code);
    if (device.has_exact_division) source.add("#define TANDEM_DIVIDES_EXACTLY");
  }
  if (code.survey.declares(tandem_rng_type().name())) return;  // The preamble has the source.
  for (const auto& [part, path] : tandem_files) {
    if (part <= code.tandem) add_template(source, path);
  }
}

std::string tandem_options(const UserCode& code, const DeviceFacts& device) {
  return code.tandem >= TandemPart::rounded && device.has_exact_division ? " -cl-fp32-correctly-rounded-divide-sqrt"
                                                                         : "";
}

std::string whole_tandem_source() {
  std::string text = "#ifndef TANDEM_INLINE\n";
  for (const auto& [part, path] : tandem_files) text += template_text(path);
  return text + "#endif\n";
}

}  // namespace clsplice::detail
