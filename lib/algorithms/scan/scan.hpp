// The algorithm behind GenericScanKernel: checks a call, picks its path and its method.
#pragma once

#include <string>

#include "algorithms/scan/methods.hpp"
#include "algorithms/scan/snippets.hpp"
#include "primitives/tiles.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

class Scan {
 public:
  enum class Mode { parallel, sequential };

  Scan(ContextState& state, const ScanSpec& spec, Mode mode = Mode::parallel);

  cl::Event enqueue(const ScanCall& call, std::span<const Argument> args) const;
  /// Builds those that the constructor leaves to the first call that needs them.
  void build_other_variants() const;
  void build_across_ranks() const;

  const UserCode& code() const { return kernels_.code(); }
  const ScanSpec& spec() const { return spec_; }
  bool uses_last_item() const { return snippets_.uses_last_item; }

 private:
  friend class ScanPart;

  enum class Variant {
    direct,           ///< Output statements run as the items become known.
    direct_disjoint,  ///< The same with `restrict`, which pays only if the output statement loads.
    staged,           ///< All items go to scratch memory, and a map then runs the output statements.
    direct_across,    ///< These two go on from the totals of other ranks.
    staged_across,
  };
  static bool is_staged(Variant variant) { return variant == Variant::staged || variant == Variant::staged_across; }
  static bool is_across(Variant variant) { return variant >= Variant::direct_across; }

  Variant direct_variant(bool arrays_are_disjoint) const;
  bool needs_last_item(Variant variant) const;
  const ScanMethod& method(const Target& target, Variant variant) const;
  const FittedProgram& program(const Target& wanted, Variant variant) const;
  std::size_t checked_size(const Binding& binding, const ScanCall& call) const;
  /// Why the call must be staged, if it must.
  std::string hazard_of(const Binding& binding) const;
  bool may_overlap() const;
  /// `scratch` is the recipe's, and must outlive the result.
  ScanLaunch launch_of(Submission& submission, const Target& target, Variant variant, const Binding& binding,
                       std::size_t size, const RawArguments& scratch) const;
  void run(const ScanLaunch& launch, const Target& target, Variant variant, cl_mem totals = nullptr) const;

  ScanSpec spec_;
  KernelSet kernels_;
  ScanSnippets snippets_;
  Streams streams_;
  Mode mode_;
  std::string standing_hazard_;  // Why every call is staged, if it is.
};

ScanSpec inclusive_spec(const ArrayScanSpec& spec);
ScanSpec exclusive_spec(const ArrayScanSpec& spec);

}  // namespace clsplice::detail
