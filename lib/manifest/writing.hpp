// From a spec to TOML.
#pragma once

#include <any>
#include <string>

#include "manifest/kinds.hpp"

namespace clsplice::detail {

/// A `[[kernel]]` table with the fields that differ from their defaults, and with the structs that the spec uses.
/// Two specs are the same if these are.
std::string entry_text(const SpecKind& kind, std::any spec);

/// Adds the spec to the manifest that the settings name.
void record_spec(ContextState& state, std::string_view kind_name, std::any spec);

}  // namespace clsplice::detail
