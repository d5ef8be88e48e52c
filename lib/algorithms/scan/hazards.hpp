// Whether a scan may write results while it still reads inputs.
#pragma once

#include <string>
#include <string_view>

#include "algorithms/scan/snippets.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// From the cheapest to the safest.
enum class ScanPath {
  direct,    ///< Output statements run as the items become known.
  in_place,  ///< The same, but they overwrite their own inputs, which no other group may then read.
  edges,     ///< They run once the inputs near the ends of each tile are saved. Only for one whole array.
  staged,    ///< All items go to scratch memory, and a map then runs the output statements.
};

struct Hazard {
  ScanPath path = ScanPath::direct;  ///< The cheapest that avoids it.
  std::string reason{};              ///< How a direct one could be seen, if it could.

  bool allows_direct() const { return path <= ScanPath::in_place; }
  /// Keeps the worse.
  Hazard& operator|=(Hazard other);
};

/// What the log says before the reason.
std::string_view log_words(ScanPath path);

/// Whatever the arrays are.
Hazard hazard_in_spec(const UserCode& code, const ScanSnippets& snippets);
/// From how this call's arrays overlap.
Hazard hazard_in_call(const UserCode& code, const ScanSnippets& snippets, const Binding& binding);

}  // namespace clsplice::detail
