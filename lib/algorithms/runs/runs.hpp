// The algorithm behind find_runs and reduce_by_key.
#pragma once

#include "algorithms/select/sieve.hpp"
#include "clsplice/runs.hpp"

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

/// A manifest may leave out the comparison.
RunsSpec with_comparison(RunsSpec spec);

/// The spec of a `reduce_by_key`, and its arguments.
std::pair<RunsSpec, std::vector<Argument>> read_reduce_by_key_call(const Array& keys, const Array& values,
                                                                   const Snippet& reduce_expr, const Snippet& neutral,
                                                                   const ReduceByKeyCall& call);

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

  /// Those of `append_seams`, which the constructor leaves to the first call that needs them.
  void build_part_variants() const;
  /// For part `own` of a longer sequence, whose results are `totals`. `runs/seams.cl` describes the other arrays, of
  /// which `args` has the keys and the values. Returns a byte that tells whether the first run is an earlier part's.
  Array append_seams(CommandList& commands, std::span<const Argument> args, const Array& is_one_run, std::size_t own,
                     const Array& totals) const;

 private:
  const FittedProgram& seams_program(const Target& wanted) const;
  Hook combining_hook() const;
  bool reduces() const { return code().dtype.kind() != Kind::none; }
  Recipe make_recipe(const Target& target) const;
  void launch_kernels(const Launcher& launch, const Binding& binding) const;

  KernelSet kernels_;
  Sieve sieve_;
};

}  // namespace clsplice::detail
