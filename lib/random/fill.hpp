// The random fills, as manifests know them.
#pragma once

#include <string_view>

#include "runtime/context_state.hpp"

namespace clsplice::detail {

enum class Distribution { uniform, f16_bits, below, normal, exponential, choice };

/// The name of its function.
std::string_view to_string(Distribution distribution);

struct FillSpec {
  Distribution distribution = Distribution::uniform;
  DType dtype{};
};

/// Asks the state for every program that such a fill can need.
void build_fill(ContextState& state, const FillSpec& spec);

}  // namespace clsplice::detail
