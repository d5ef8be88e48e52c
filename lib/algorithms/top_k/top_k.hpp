// The algorithm behind BatchedTopK: its programs, and the values that they are launched with.
#pragma once

#include <optional>

#include "algorithms/top_k/batch.hpp"
#include "algorithms/top_k/listed_plan.hpp"
#include "primitives/key_format.hpp"

namespace clsplice::detail {

class TopK {
 public:
  /// With `survey`, the headers are as an earlier object of the same texts found them. Tuning names a `first_method`.
  TopK(ContextState& state, const BatchedTopKSpec& spec, const Survey* survey = nullptr, TopKMethod first_method = {});

  /// The results have no event.
  TopKeys append(CommandList& commands, const BatchedTopKCall& call, std::span<const Argument> args,
                 const Placement& placement = {}) const;
  TopKeys enqueue(const BatchedTopKCall& call, std::span<const Argument> args, const Placement& placement = {}) const;
  std::size_t scratch_bytes(const BatchedTopKCall& call, std::span<const Argument> args) const;
  /// Builds all that calls within the spec's bounds can need.
  void build_other_variants() const;
  /// And all that they can need with Segments or an axis.
  void build_divided_variants() const;

  const BatchedTopKSpec& spec() const { return spec_; }
  const KernelSet& kernels() const { return kernels_; }
  const BatchRules& rules() const { return rules_; }

 private:
  /// What tells a method's programs apart.
  struct Form {
    TopKLayout layout;
    Dispatch dispatch;
  };

  /// A target in the functions below is one of these kernels'.
  const KernelSet& kernels_for(TopKLayout layout) const;
  Recipe segment_recipe() const;
  const FittedProgram& program(const Target& wanted, TopKMethod method, Form form) const;
  const FittedProgram& sizes_program(const Target& wanted) const;
  TopKMethod built_method(const Target& target, std::size_t longest, std::size_t k, Form form, TopKMethod first) const;
  ListedPlan listed_plan(const Target& target, const TopKJob& job, Dispatch dispatch) const;
  void build_near(const Target& target, std::size_t size, std::size_t k, TopKLayout layout) const;
  void build_layout(TopKLayout layout) const;
  QueuePtr queue_for(const BatchedTopKCall& call, std::span<const Argument> args) const;
  Array append_starts(CommandList& commands, const Binding& binding, const Batch& batch) const;
  void append_kernels(CommandList& commands, const Binding& binding, const Batch& batch, const TopKeys& top) const;

  BatchedTopKSpec spec_;
  KernelSet kernels_;
  KeyFormat key_;
  std::optional<std::size_t> key_array_;
  BatchRules rules_;
  TopKSizes sizes_;
  TopKMethod first_method_;
};

}  // namespace clsplice::detail
