// The algorithm behind GenericScanKernel: checks a call, picks its path and its method.
#pragma once

#include "algorithms/scan/hazards.hpp"
#include "algorithms/scan/methods.hpp"
#include "algorithms/scan/snippets.hpp"
#include "algorithms/segments/division.hpp"
#include "primitives/streams.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

class Scan {
 public:
  enum class Mode { parallel, sequential };

  Scan(ContextState& state, const ScanSpec& spec, Mode mode = Mode::parallel);

  void append(CommandList& commands, const ScanCall& call, std::span<const Argument> args) const;
  cl::Event enqueue(const ScanCall& call, std::span<const Argument> args) const;
  /// Builds those that the constructor leaves to the first call that needs them.
  void build_other_variants() const;
  /// Those of ScanPart.
  void build_part_variants() const;
  /// Those for segments and axes.
  void build_divided_variants() const;

  const UserCode& code() const { return kernels_.code(); }
  const ScanSpec& spec() const { return spec_; }
  const KernelSet& kernels() const { return kernels_; }
  Mode mode() const { return mode_; }
  bool uses_last_item() const { return snippets_.uses_last_item; }

 private:
  friend class ScanPart;

  enum class Variant {
    direct,           ///< Output statements run as the items become known.
    direct_disjoint,  ///< The same with `restrict`, which pays only if the output statement loads.
    direct_in_place,  ///< The first again, for a call whose outputs replace its inputs, where that rules out look-back.
    edges,            ///< The first again, after a launch that saves the inputs near the ends of each tile.
    staged,           ///< All items go to scratch memory, and a map then runs the output statements.
    direct_part,      ///< These two go on from the totals of earlier parts.
    staged_part,
    divided,  ///< The first of four: for each Way, direct and staged.
  };
  static bool is_staged(Variant variant) { return variant == Variant::staged || variant == Variant::staged_part; }
  static bool is_part(Variant variant) { return variant >= Variant::direct_part; }

  Variant variant_for(const Target& target, ScanPath path, bool arrays_are_disjoint) const;
  /// Whether a second group may read a tile while the first is at work on it.
  bool may_read_twice(Variant variant) const;
  bool needs_last_item(Variant variant) const;
  ScanMethod method(const Target& target, Variant variant) const;
  const FittedProgram& program(const Target& wanted, Variant variant, Dispatch dispatch = Dispatch::plain) const;
  Indices checked_indices(const Binding& binding, const ScanCall& call) const;
  PlaceNames place_names() const;
  const FittedProgram& divided_program(const Target& wanted, Way way, bool is_staged) const;
  Division checked_division(const Binding& binding, const ScanCall& call) const;
  void append_divided(CommandList& commands, const ScanCall& call, const Binding& binding) const;
  Hazard hazard_of(const Binding& binding) const;
  bool may_overlap() const;
  /// The values of the recipe's parameters, for a scan of one whole array.
  KernelArguments scratch_for(CommandList& commands, Variant variant, const Extent& extent) const;
  /// `parameters` are the recipe's.
  ScanLaunches launches(CommandList& commands, Variant variant, const Binding& binding, const Extent& extent,
                        const KernelArguments& parameters) const;
  /// Once the items are staged, a map runs the output statements. The debug scan does that itself.
  bool ends_with_map(Variant variant) const { return is_staged(variant) && mode_ == Mode::parallel; }

  ScanSpec spec_;
  KernelSet kernels_;
  ScanSnippets snippets_;
  Streams streams_;
  Mode mode_;
  Hazard standing_hazard_;  // That of every call.
};

/// Turns the sizes in its one argument into offsets, in place. A sum that does not fit saturates.
ScanSpec offsets_spec(const DType& dtype);
ScanSpec inclusive_spec(const ArrayScanSpec& spec);
ScanSpec exclusive_spec(const ArrayScanSpec& spec);

}  // namespace clsplice::detail
