// What the radix passes are to a whole array, within each of many segments. The device picks each one's method.
#pragma once

#include "algorithms/segmented_sort/size_classes.hpp"
#include "algorithms/sort/radix.hpp"

namespace clsplice::detail {

/// It builds each program when a call first needs it. All are for counted dispatch, whose kernels suit loops over
/// tiles.
class SegmentedRadix {
 public:
  SegmentedRadix(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices, RadixForm form);

  /// There is at least one key, and the job's keys stay as they are. If it `counts_within`, an index counts from its
  /// segment's begin.
  void append(CommandList& commands, const RadixJob& job, const Segments& segments, bool counts_within) const;
  void build_other_variants() const;

 private:
  Policy passes_policy(const Target& target) const;
  Recipe make_recipe(const Target& target, const Policy& policy) const;
  const FittedProgram& packs_program(const Target& wanted, bool has_key_bits) const;
  const FittedProgram& pieces_program(const Target& wanted) const;
  std::shared_ptr<const SizeClasses> size_classes(const Target& target) const;

  RadixForm form_;
  KernelSet packs_;
  KernelSet pieces_;
};

}  // namespace clsplice::detail
