// The algorithm behind find_runs and reduce_by_key.
#pragma once

#include "algorithms/select/sieve.hpp"

namespace clsplice::detail {

/// That of a `unique` of the keys, and for `reduce_by_key` these too.
struct RunsSpec : SelectSpec {
  DType value_dtype{};  ///< None for `find_runs`.
  Snippet reduce_expr{};
  Snippet neutral{};

  bool reduces() const { return value_dtype.kind() != Kind::none; }
  const char* name() const { return reduces() ? "reduce_by_key" : "find_runs"; }
  friend bool operator==(const RunsSpec&, const RunsSpec&) = default;
};

class RunFinder {
 public:
  /// Counted views.
  struct Found {
    Array keys;
    Array ends;  ///< The totals if it reduces, else the starts.
  };

  RunFinder(ContextState& state, const RunsSpec& spec);
  static SpecText text_of(const RunsSpec& spec);

  /// The arguments are the keys, the extra ones, and any values.
  Found append(CommandList& commands, std::span<const Argument> args) const;
  const UserCode& code() const { return kernels_.code(); }

 private:
  bool reduces() const { return code().dtype.kind() != Kind::none; }
  Recipe make_recipe(const Target& target) const;
  void launch_kernels(const Launcher& launch, const Binding& binding) const;

  KernelSet kernels_;
  Sieve sieve_;
};

}  // namespace clsplice::detail
