// Everyday operations that need no snippet. Each builds its kernel once per context and element type.
// Halves are computed with as floats, on every device, and results are rounded to `half` at the end.
#pragma once

#include "clsplice/expr.hpp"
#include "clsplice/reduction.hpp"

namespace clsplice {

struct ShortcutCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Array out{};          ///< Holds the result; by default a new array.
  DType dtype{};        ///< For real scalars, the type to compute in; by default the array's, and `long` for `bool`.
  Segments segments{};  ///< Works on each of these apart.
  std::optional<int> axis{};  ///< The same for the lines along this axis of `x`. Negative from the end.
  bool exact = false;  ///< `sum` and `dot` round only once, to nearest, and so give the same bits on every machine.
};

struct Scanned {
  Array value;
  cl::Event event;
};

struct ExtremeCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  Segments segments{};
  std::optional<int> axis{};
  DType index_dtype{};  ///< A signed type; by default `int`, or `long` where that is too small.
};

struct Extreme {
  Array value;
  Array index;  ///< Within the segment or along the axis; -1 if that is empty.
  cl::Event event;
};

/// For scalars, complex numbers, and vectors lane by lane.
Reduced sum(const Array& x, const ShortcutCall& call = {});
/// The sum of `x[i] * y[i]`, for arrays of one size. Complex numbers are not conjugated.
Reduced dot(const Array& x, const Array& y, const ShortcutCall& call = {});
/// NaN if any element is. An empty array gives the type's largest value, or infinity.
Reduced minimum(const Array& x, const ShortcutCall& call = {});
/// NaN if any element is. An empty array gives the type's lowest value, or minus infinity.
Reduced maximum(const Array& x, const ShortcutCall& call = {});
/// The first of the least elements, or the first NaN, and where it is. For real scalars.
Extreme argmin(const Expr& x, const ExtremeCall& call = {});
Extreme argmax(const Expr& x, const ExtremeCall& call = {});
/// The inclusive running sum. A new array has zeros outside the segments, and with an axis the shape of `x`.
Scanned cumsum(const Array& x, const ShortcutCall& call = {});

namespace detail {
Reduced fused_dot(const Expr& x, const Expr& y, const ShortcutCall& call);
}

// The same, fused with an expression. An unqualified call finds them, and the names above stay single functions.
namespace expressions {
Reduced sum(const Expr& x, const ShortcutCall& call = {});
Reduced minimum(const Expr& x, const ShortcutCall& call = {});
Reduced maximum(const Expr& x, const ShortcutCall& call = {});
Scanned cumsum(const Expr& x, const ShortcutCall& call = {});
template <detail::OnDevice X, detail::OnDevice Y>
requires std::same_as<X, Expr> || std::same_as<Y, Expr> Reduced dot(const X& x, const Y& y,
                                                                    const ShortcutCall& call = {}) {
  return detail::fused_dot(x, y, call);
}

/// The sum over the number of elements, which for none is NaN. Integers give a `double`, unless the call has a `dtype`.
Reduced mean(const Expr& x, const ShortcutCall& call = {});
// Whether any element is not 0, or all are, as a `bool`.
Reduced any(const Expr& x, const ShortcutCall& call = {});
Reduced all(const Expr& x, const ShortcutCall& call = {});
}  // namespace expressions

/// 0, 1, ..., size - 1, as real scalars. @throws ArgumentError if the last does not fit an integer `dtype`.
Array arange(const cl::CommandQueue& queue, const DType& dtype, Size size, const Allocator& allocator = {});
template <Element T>
Array arange(const cl::CommandQueue& queue, Size size, const Allocator& allocator = {}) {
  return arange(queue, dtype_of<T>(), size, allocator);
}

}  // namespace clsplice
