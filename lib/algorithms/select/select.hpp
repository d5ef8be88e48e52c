// The algorithm behind copy_if, remove_if, partition and unique.
#pragma once

#include "algorithms/select/sieve.hpp"

namespace clsplice::detail {

class Selector {
 public:
  Selector(ContextState& state, const SelectSpec& spec);
  static SpecText text_of(const SelectSpec& spec) { return select_text(spec, to_string(spec.selection)); }

  /// `out_false` is null unless this is a partition, and `event` always.
  Partitioned append(CommandList& commands, std::span<const Argument> args) const;
  const UserCode& code() const { return kernels_.code(); }

 private:
  Recipe make_recipe(const Target& target) const;
  void launch_kernels(const Launcher& launch, const Binding& binding) const;

  Selection selection_;
  KernelSet kernels_;
  Sieve sieve_;
};

}  // namespace clsplice::detail
