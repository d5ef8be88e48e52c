// The host's half of `histogram/edges.cl`.
#pragma once

#include "primitives/key_format.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

/// Where a call's bins lie.
struct Edges {
  long double low = 0;
  long double high = 0;
  Array given{};  ///< Null for even bins.
};

void add_edges(Recipe& recipe, const Target& target, const KeyFormat& format);

/// The values of the parameters that `add_edges` has declared. They include new scratch memory for the edges' keys.
KernelArguments edge_arguments(CommandList& commands, const Target& target, const KeyFormat& format, const Edges& edges,
                               std::size_t bins);

/// Fills in those keys. For counted edges, returns the count of the bins.
Array launch_edges(CommandList& commands, const Launcher& launch, std::size_t groups, const Edges& edges);

}  // namespace clsplice::detail
