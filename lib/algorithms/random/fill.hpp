// The random fills, as manifests and ranks know them.
#pragma once

#include <string_view>

#include "clsplice/rng.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

enum class Distribution { uniform, f16_bits, below, normal, exponential, choice };

/// The name of its function.
std::string_view to_string(Distribution distribution);

struct FillSpec {
  Distribution distribution = Distribution::uniform;
  DType dtype{};
};

struct FillRequest {
  Distribution distribution;
  std::uint64_t range = 0;
  const ChoiceTable* table = nullptr;
};

/// Checks what can be checked of one part alone.
void prepare_fill(const Array& array, const FillRequest& request, const Call& call);

/// The array is that part of a fill. Returns the position after the whole.
std::uint64_t append_fill(CommandList& commands, const Array& array, const Rng& rng, const FillRequest& request,
                          const Placement& placement = {});
/// The generator moves there.
cl::Event run_fill(const Array& array, Rng& rng, const FillRequest& request, const Call& call,
                   const Placement& placement = {});

/// Asks the state for every program that such a fill can need.
void build_fill(ContextState& state, const FillSpec& spec);

}  // namespace clsplice::detail
