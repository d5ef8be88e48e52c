// The algorithm behind ElementwiseKernel.
#pragma once

#include "algorithms/segments/division.hpp"
#include "clsplice/elementwise.hpp"
#include "codegen/analysis/effects.hpp"
#include "primitives/map.hpp"
#include "primitives/vector_loads.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

class Elementwise {
 public:
  Elementwise(ContextState& state, const ElementwiseSpec& spec);

  void append(CommandList& commands, const ElementwiseCall& call, std::span<const Argument> args,
              const Placement& placement = {}) const;
  cl::Event enqueue(const ElementwiseCall& call, std::span<const Argument> args, const Placement& placement = {}) const;
  /// Checks a call, and returns its number of indices.
  std::size_t checked_count(const ElementwiseCall& call, std::span<const Argument> args) const;
  const UserCode& code() const { return kernels_.code(); }
  /// Builds those that the constructor leaves to the first call that needs them.
  void build_other_variants() const;
  /// Those for segments and axes.
  void build_divided_variants() const;
  const ElementwiseSpec& spec() const { return spec_; }
  ContextState& state() const { return kernels_.state(); }

 private:
  enum class Variant { disjoint, overlapping, walk_disjoint, walk_overlapping, lines_disjoint, lines_overlapping };

  const FittedProgram& program(const Target& wanted, Variant variant, Dispatch dispatch = Dispatch::plain) const;
  const FittedProgram& divided_program(const Target& wanted, Way way, bool arrays_are_disjoint) const;
  Hook hook() const;
  void append_divided(CommandList& commands, const ElementwiseCall& call, const Binding& binding) const;

  ElementwiseSpec spec_;
  KernelSet kernels_;
  Effects effects_;
  VectorLoads vector_loads_;
  std::size_t streamed_size_;
};

}  // namespace clsplice::detail
