// The binaries that one process builds for others.
#pragma once

#include <map>
#include <string>

#include "manifest/kinds.hpp"

namespace clsplice::detail {

/// Adds, by their keys, those of every program that the spec can need, across ranks too. Each is warmed, and comes from
/// the disk cache if that has it.
void collect_binaries(const cl::Context& context, const ListedSpec& listed,
                      std::map<std::string, std::string>& binaries);

}  // namespace clsplice::detail
