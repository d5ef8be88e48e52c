// The algorithm behind BatchedTopK: its programs, and the values that they are launched with.
#pragma once

#include <optional>

#include "algorithms/sort/key_format.hpp"
#include "algorithms/top_k/batch.hpp"
#include "algorithms/top_k/plan.hpp"

namespace clsplice::detail {

class TopK {
 public:
  TopK(ContextState& state, const BatchedTopKSpec& spec);

  TopKeys enqueue(const BatchedTopKCall& call, std::span<const Argument> args) const;
  std::size_t scratch_bytes(const BatchedTopKCall& call, std::span<const Argument> args) const;
  /// Builds all that calls within the spec's bounds can need.
  void build_other_variants() const;

 private:
  Recipe segment_recipe() const;
  const Program& program(const Target& target, TopKMethod method) const;
  const Program& sizes_program(const Target& target) const;
  TopKMethod method_near(const Target& target, std::size_t size, std::size_t k) const;
  TopKPlan plan(const Target& target, const Batch& batch) const;
  std::size_t parked_places(const TopKPlan& plan, const Batch& batch) const;
  RawArguments segment_values(const Binding& binding, const Batch& batch, const Array& starts) const;
  Array sum_sizes(const Binding& binding, const Batch& batch, const QueuePtr& queue) const;

  KernelSet kernels_;
  KeyFormat key_;
  std::optional<std::size_t> key_array_;
  BatchRules rules_;
  TopKSizes sizes_;
  bool largest_;
  bool last_wins_;
  bool sorts_;
};

}  // namespace clsplice::detail
