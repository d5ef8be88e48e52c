// The algorithm behind ReductionKernel: each group folds its share, then one group folds those partials.
#pragma once

#include "clsplice/reduction.hpp"
#include "codegen/effects.hpp"
#include "runtime/kernel_set.hpp"

namespace clsplice::detail {

class Reduction {
 public:
  Reduction(ContextState& state, const ReductionSpec& spec);

  Reduced enqueue(const ReductionCall& call, std::span<const Argument> args) const;

 private:
  const Program& program(const Target& target) const;

  KernelSet kernels_;
  Effects map_effects_;
};

}  // namespace clsplice::detail
