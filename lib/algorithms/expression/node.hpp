// An expression is a graph of these, which never change.
#pragma once

#include <array>
#include <span>

#include "algorithms/expression/numeric.hpp"
#include "clsplice/expr.hpp"

namespace clsplice::detail {

using Shape = std::vector<std::size_t>;

struct ExprNode {
  ExprNode() = default;
  ExprNode(const ExprNode&) = delete;
  ExprNode& operator=(const ExprNode&) = delete;
  ~ExprNode();

  std::span<const Expr> operands() const { return std::span(all_operands).first(arity); }
  bool is_leaf() const { return arity == 0; }
  std::size_t size() const;

  Family family = Family::array;
  std::string_view name;
  Numeric type;
  std::size_t arity = 0;
  std::array<Expr, 3> all_operands;  ///< Cast to the types that the operation takes.
  Argument value = Array();          ///< A leaf's array or scalar.
  DType leaf_dtype;                  ///< Of a scalar that is no number.

  // These point into the node or its operands.
  const Shape* shape = &own_shape;  ///< With no array, it has no axes.
  const Array* first_array = nullptr;
  const Array* first_counted = nullptr;
  Shape own_shape;

  std::size_t depth = 0;
  std::size_t tree_size = 1;  ///< Its nodes, each as often as it is used. It stops short of overflowing.
};

/// The operation on operands that have the right types, which are moved from.
/// @throws ArgumentError if their shapes do not broadcast.
Expr make_node(Family family, std::string_view name, Numeric type, std::span<Expr> operands);

/// @throws ArgumentError, which begins with `who`, for a type that is no number, or a scalar that does not fit.
Expr converted(Expr value, Numeric type, std::string_view who);
/// Whether it is a host integer outside the range of that integer type.
bool is_out_of_range(const Expr& value, Numeric type);

/// @throws ArgumentError if it has none, or is null.
const Array& first_array_of(const Expr& value);
/// Null unless the expression is nothing but an array.
const Array* bare_array(const Expr& value);

/// "{2, 3}".
std::string describe(const Shape& shape);
/// Null if the shapes do not broadcast. Otherwise one of them, or `made`.
const Shape* broadcast(const Shape& a, const Shape& b, Shape& made);

}  // namespace clsplice::detail
