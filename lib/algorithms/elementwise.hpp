// The algorithm behind ElementwiseKernel.
#pragma once

#include "clsplice/elementwise.hpp"
#include "codegen/effects.hpp"
#include "runtime/kernel_set.hpp"

namespace clsplice::detail {

class Elementwise {
 public:
  Elementwise(ContextState& state, const ElementwiseSpec& spec);

  cl::Event enqueue(const ElementwiseCall& call, std::span<const Argument> args) const;
  /// Builds those that the constructor leaves to the first call that needs them.
  void build_other_variants() const;

 private:
  enum class Variant { disjoint, overlapping };

  const Program& program(const Target& target, Variant variant) const;

  KernelSet kernels_;
  Effects effects_;
};

}  // namespace clsplice::detail
