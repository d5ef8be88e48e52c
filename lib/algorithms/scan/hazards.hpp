// Whether a scan may write results while it still reads inputs.
#pragma once

#include <string>

#include "algorithms/scan/snippets.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

// Each returns how the difference could be seen, for the log; or nothing if it cannot.

/// Whatever the arrays are.
std::string hazard_in_spec(const UserCode& code, const ScanSnippets& snippets);
/// From how this call's arrays overlap.
std::string hazard_in_call(const UserCode& code, const ScanSnippets& snippets, const Binding& binding);

}  // namespace clsplice::detail
