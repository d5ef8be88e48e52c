// What the functions share that take a snippet with each call, such as `copy_if`.
#pragma once

#include "clsplice/select.hpp"
#include "core/check.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// Appends a call's `extra_args` to a spec's parameters and to the call's arguments.
inline void split_extra_arguments(std::span<const ExtraArgument> extras, std::vector<Parameter>& parameters,
                                  std::vector<Argument>& args) {
  for (const ExtraArgument& extra : extras) {
    parameters.push_back({extra.name, extra.dtype, std::holds_alternative<Array>(extra.value.value())});
    args.push_back(extra.value);
  }
}

/// Appends them to the text's `arguments`. @throws ArgumentError for a name that none may have.
inline void declare_extra_arguments(SpecText& text, std::span<const Parameter> extras) {
  for (const Parameter& extra : extras) {
    if (const std::string_view objection = objection_to_name(extra.name); !objection.empty())
      refuse("{}: extra_args: '{}': {}", text.name, extra.name, objection);
    text.arguments += fmt::format("{}{}{} {}", text.arguments.empty() ? "" : ", ", extra.dtype.name(),
                                  extra.is_array ? "*" : "", extra.name);
    pin_struct(text.type_aliases, extra.dtype);
  }
}

/// The user had no place to write `const`, so the snippet decides.
inline std::vector<Access> accesses_by(const Effects& effects) {
  std::vector<Access> accesses;
  accesses.reserve(effects.arrays.size());
  for (const ArrayUse& use : effects.arrays) accesses.push_back(use.may_write ? Access::write : Access::read);
  return accesses;
}

/// `ContextState::shared`, but each call means what its headers say now. `text_of` is how the algorithm reads its spec.
template <class Algorithm, class Spec>
std::shared_ptr<const Algorithm> shared_with_current_headers(ContextState& state, cl_device_id device, const Spec& spec,
                                                             SpecText (*text_of)(const Spec&)) {
  bool is_new = false;
  auto first = state.shared<Algorithm>(device, spec, [&] {
    is_new = true;
    return spec;
  });
  if (is_new || !first->code().survey.names_headers()) return first;
  if (const std::optional<std::string> headers = current_header_digest(text_of(spec))) {
    if (first->code().survey.header_digest == *headers) return first;
    auto other = state.shared<Algorithm>(device, std::pair(*headers, spec), [&] { return spec; });
    if (other->code().survey.header_digest == *headers) return other;  // Unless one changed just then.
  }
  Spec unshared = spec;
  unshared.devices.emplace_back(device, /*retainObject=*/true);
  return std::make_shared<Algorithm>(state, unshared);
}

}  // namespace clsplice::detail
