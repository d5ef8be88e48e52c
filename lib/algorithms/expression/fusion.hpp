// An expression, made ready to be a snippet of some kernel: its formula, and the arguments that go with that.
#pragma once

#include "algorithms/expression/formula.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// The array as a kernel of an expression takes it.
Array as_stored_numbers(Array array);

/// Null if there are none. For several it appends the making of a new one.
Array least_count(CommandList& commands, const Limits& counts);

/// Whether a kernel can take one for both.
bool is_same_view(const Array& a, const Array& b);

/// One that fits a kernel. For that it may append the evaluation of some parts, into scratch memory.
Expr within_one_kernel(CommandList& commands, const Expr& value);

class Fusion {
 public:
  /// `value` fits a kernel, and broadcasts to `shape`, which must outlive this. `count` is null, or that of the result.
  Fusion(CommandList& commands, Expr value, const Shape& shape, const Array& count = {});

  /// The least count of the arrays and the result; null if there is none.
  const Array& count() const { return count_; }
  /// One that has an element for each of the expression's; null if there is none.
  const Array* whole_array() const;
  /// Whether an array varies along this axis of the shape, and along another too.
  bool has_array_across(std::size_t axis) const;
  /// Whether an array has neither one element nor all.
  bool broadcasts() const;
  /// The elements of the last of the formula's axes. It needs an expression that `broadcasts`.
  std::size_t row_length() const;

  /// The call's first array, which has the shape and the count. The snippet reads its elements under that name.
  void set_lead(const Array& lead);
  /// Makes the snippet read copies of the other arrays that overlap one which the call writes.
  void read_apart_from(const Array& written);

  /// For a call that goes along one axis of the shape, whose snippet is then to use `segment` and `j`.
  void index_along(std::size_t axis);
  /// The same for a call by rows of `row_length`.
  void index_by_rows();
  /// For a snippet that is to use `i`.
  void index_flatly();

  // These two hold after any of those three.
  const Formula& formula() const { return formula_; }
  /// `first`, and then those for `FormulaText::parameters`.
  std::vector<Argument> arguments_after(Array first) const;

 private:
  struct Leaf {
    std::size_t step;
    const Argument* given;
    Array replacement{};

    /// Null for a scalar.
    const Array* array() const { return replacement ? &replacement : std::get_if<Array>(&given->value()); }
  };
  /// The nodes that have their steps.
  struct Seen {
    std::array<const ExprNode*, 4 * most_operations> nodes;  // An operation has at most three leaves.
    std::array<std::uint8_t, 4 * most_operations> steps;
    std::size_t count = 0;
  };

  std::uint8_t add(const ExprNode& node, Seen& seen);
  std::uint8_t add_step(const Formula::Step& step);
  std::uint8_t add_leaf(const ExprNode& node);
  void unite_counts(const Array& result_count);
  bool is_whole(const Leaf& leaf) const;
  bool varies_along(const Leaf& leaf, std::size_t axis) const;
  /// The axes of the shape at which one of the formula's begins. `apart` has one to itself.
  std::vector<std::size_t> first_axes(std::optional<std::size_t> apart) const;
  void index(std::optional<std::size_t> apart);

  CommandList& commands_;
  Expr value_;
  const Shape& shape_;
  std::size_t size_;
  Formula formula_;
  std::vector<Leaf> leaves_;
  Array count_;
  Shape lengths_;  // Of the formula's axes.
};

}  // namespace clsplice::detail
