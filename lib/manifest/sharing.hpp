// The binaries that one process builds for others.
#pragma once

#include <map>
#include <string>

#include "manifest/kinds.hpp"

namespace clsplice::detail {

using BuildMore = void (*)(ContextState& state, std::string_view kind, const std::any& spec);

/// Adds, by their keys, those of every program that the spec can need, or `build_more` asks for. Each is warmed, and
/// comes from the disk cache if that has it. With `is_for_plain_calls`, those of counted dispatch are left out.
void collect_binaries(const cl::Context& context, const ListedSpec& listed, BuildMore build_more,
                      bool is_for_plain_calls, std::map<std::string, std::string>& binaries);

}  // namespace clsplice::detail
