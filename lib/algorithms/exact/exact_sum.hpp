// The algorithm behind `sum` and `dot` with `.exact`: the terms are added in fixed point, and rounded once.
#pragma once

#include "algorithms/exact/format.hpp"
#include "algorithms/segments/division.hpp"
#include "clsplice/shortcuts.hpp"

namespace clsplice::detail {

struct ExactSpec {
  DType x_dtype{};
  DType y_dtype{};  ///< Only for a dot product.
  DType dtype{};    ///< The result's; by default the arrays'.
  Devices devices{};

  friend bool operator==(const ExactSpec&, const ExactSpec&) = default;
};

/// Whether a call of `sum` or `dot` needs this algorithm. Integers are never rounded. `y` may be null.
bool is_summed_exactly(const ShortcutCall& call, const Array& x, const Array& y);

/// In each call, `y` is null unless the spec has a type for it, and is then as long as `x`.
class ExactSum {
 public:
  /// `x_bits` is an expression for the bits of the first factor. @throws ArgumentError for types that are not floats.
  ExactSum(ContextState& state, const ExactSpec& spec, const std::string& x_bits = "x[i]");
  /// For a call with these arrays and settings, which is recorded.
  static std::shared_ptr<const ExactSum> of(const CommandList& commands, const ShortcutCall& call, const Array& x,
                                            const Array& y);

  /// Returns the array of the result. Of the settings it takes `out`, `segments` and `axis`.
  Array append(CommandList& commands, const ShortcutCall& call, const Array& x, const Array& y) const;

  /// For a part of a longer sum: returns a new array of `words()` ints, which hold its total unrounded.
  Array append_part(CommandList& commands, const Array& x, const Array& y) const;
  /// Rounds the total of such parts, which lie end to end, into `out`; or if that is null, a new array. It reads
  /// nothing of `x` and `y`, but the program wants its arguments.
  Array append_rounding(CommandList& commands, const Array& parts, const Array& out, const Array& x,
                        const Array& y) const;
  std::size_t words() const { return format_.words(); }
  const DType& dtype() const { return dtype_; }

  void build_divided_variants() const;

 private:
  class Operands;

  Recipe base_recipe(const Target& target, bool is_divided) const;
  const FittedProgram& divided_program(const Target& wanted, Way way) const;
  Launcher launcher(CommandList& commands, const Binding& binding, const Array& out) const;
  Array zeroed_sums(CommandList& commands, std::size_t count) const;
  void round(const Launcher& launch, const Array& posted, const Array& out) const;
  Array append_whole(CommandList& commands, const Binding& binding, const Array& given_out) const;
  Array append_divided(CommandList& commands, const Binding& binding, const ShortcutCall& call) const;

  DType dtype_;
  ExactFormat format_;
  KernelSet kernels_;
  Effects effects_;
};

}  // namespace clsplice::detail
