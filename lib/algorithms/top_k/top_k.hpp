// The algorithm behind BatchedTopK: its programs, and the values that they are launched with.
#pragma once

#include <optional>

#include "algorithms/top_k/batch.hpp"
#include "algorithms/top_k/plan.hpp"
#include "primitives/key_format.hpp"
#include "runtime/programs/companion.hpp"

namespace clsplice::detail {

struct TopKRounds;

class TopK {
 public:
  /// With `survey`, the headers are as an earlier object of the same texts found them.
  TopK(ContextState& state, const BatchedTopKSpec& spec, const Survey* survey = nullptr);

  TopKeys enqueue(const BatchedTopKCall& call, std::span<const Argument> args, const Placement& placement = {}) const;
  std::size_t scratch_bytes(const BatchedTopKCall& call, std::span<const Argument> args) const;
  /// Builds all that calls within the spec's bounds can need.
  void build_other_variants() const;

  const BatchedTopKSpec& spec() const { return spec_; }
  const KernelSet& kernels() const { return kernels_; }
  const BatchRules& rules() const { return rules_; }
  const TopKRounds& rounds() const;

 private:
  Recipe segment_recipe() const;
  const FittedProgram& program(const Target& wanted, TopKMethod method) const;
  const FittedProgram& sizes_program(const Target& wanted) const;
  TopKMethod built_method(const Target& target, std::size_t longest, std::size_t k) const;
  void build_near(const Target& target, std::size_t size, std::size_t k) const;
  TopKPlan plan(const Target& target, const Batch& batch) const;
  std::size_t parked_places(const TopKPlan& plan, const Batch& batch) const;
  RawArguments segment_values(const Binding& binding, const Batch& batch, const Array& starts) const;
  Array sum_sizes(const Binding& binding, const Batch& batch, const QueuePtr& queue) const;

  BatchedTopKSpec spec_;
  KernelSet kernels_;
  KeyFormat key_;
  std::optional<std::size_t> key_array_;
  BatchRules rules_;
  TopKSizes sizes_;
  Companion<TopKRounds> rounds_;
};

/// The two rounds of a top-k across ranks. Both are stable and have indices, so that ties go as in one process.
struct TopKRounds {
  explicit TopKRounds(const TopK& users);

  TopK local;
  TopK final;  ///< Among the ranks' candidates.
};

}  // namespace clsplice::detail
