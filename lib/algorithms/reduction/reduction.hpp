// The algorithm behind ReductionKernel: each group folds its share, then one group folds those partials.
#pragma once

#include "algorithms/segments/division.hpp"
#include "clsplice/reduction.hpp"
#include "codegen/analysis/effects.hpp"
#include "primitives/vector_loads.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

class Reduction {
 public:
  Reduction(ContextState& state, const ReductionSpec& spec);

  /// Returns the array of the result.
  Array append(CommandList& commands, const ReductionCall& call, std::span<const Argument> args,
               const Placement& placement = {}) const;
  Reduced enqueue(const ReductionCall& call, std::span<const Argument> args, const Placement& placement = {}) const;

  /// Checks a call, and returns its number of indices.
  std::size_t checked_count(const ReductionCall& call, std::span<const Argument> args) const;
  /// Combines the bytes of some values from left to right, as that call's result.
  Reduced fold(const ReductionCall& call, std::span<const Argument> args, const Placement& placement,
               std::string_view values) const;
  const UserCode& code() const { return kernels_.code(); }
  const ReductionSpec& spec() const { return spec_; }
  ContextState& state() const { return kernels_.state(); }
  /// Those for segments and axes, which the constructor leaves to the first call that needs them.
  void build_divided_variants() const;
  /// The one for overlapping arrays, likewise.
  void build_other_variants() const;

 private:
  enum class Variant { whole, walk, lines, overlapping };

  bool restricts() const;
  const FittedProgram& overlapping_program(const Target& wanted, Dispatch dispatch) const;
  bool loads_vectors(const Target& target) const;
  bool takes_one_launch(const Target& target) const;
  std::vector<Hook> hooks() const;
  const FittedProgram& divided_program(const Target& wanted, Way way) const;
  Array append_divided(CommandList& commands, const ReductionCall& call, const Binding& binding) const;
  Recipe make_recipe(const Target& target, bool arrays_are_disjoint) const;
  Indices checked_indices(const Binding& binding, const ReductionCall& call) const;
  Array declare_result(CommandList& commands, const Binding& binding, const ReductionCall& call) const;

  ReductionSpec spec_;
  KernelSet kernels_;
  Effects map_effects_;
  VectorLoads vector_loads_;
  std::size_t streamed_size_;
  bool operator_uses_arrays_;
  bool may_write_;
};

}  // namespace clsplice::detail
