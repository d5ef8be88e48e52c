// Array expressions. An operator only notes what is to be computed. The call that takes the expression then runs all of
// it in its own kernel, on what the arrays hold at that time. Types and shapes combine as in NumPy 2.
#pragma once

#include <array>
#include <concepts>
#include <iosfwd>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clsplice/argument.hpp"

namespace clsplice {

namespace detail {
struct ExprNode;

template <class T>
concept HostScalar = Number<T> || Complex<T>;
}  // namespace detail

/// A snippet with its arrays, which it keeps alive, and its type and shape. Cheap to copy, safe to share between
/// threads.
class Expr : expressions::Associated {
 public:
  /// A null expression, to be assigned to.
  Expr() = default;
  Expr(const Array& array);
  /// It takes the type of an array that it meets, unless that is of a lower kind: `bool`, integers, then the rest.
  template <Element T>
  explicit Expr(const T& scalar) : Expr(scalar, dtype_of<T>()) {}
  explicit Expr(std::shared_ptr<const detail::ExprNode> node) : node_(std::move(node)) {}

  const DType& dtype() const;
  /// With counted views among its arrays, their capacity.
  const std::vector<std::size_t>& shape() const;

  /// As `evaluate`, so an expression can also go where it is not fused.
  operator Array() const;
  template <Element T>
  std::vector<T> to_vector() const {
    return Array(*this).to_vector<T>();
  }
  template <Element T>
  T item() const {
    return Array(*this).item<T>();
  }

  /// For the library. @throws ArgumentError for a null expression.
  const detail::ExprNode& node() const;

 private:
  Expr(const Argument& scalar, const DType& dtype);

  std::shared_ptr<const detail::ExprNode> node_;
};

namespace detail {

template <class T>
concept OnDevice = std::derived_from<T, Array> || std::same_as<T, Expr>;

/// An array, an expression or a host scalar. Each needs a conversion to this, so any operator or function that a
/// program has for arrays or for numbers is the better match.
struct Operand {
  template <class T>
  requires OnDevice<T> || HostScalar<T> Operand(const T& given) : value(given) {}

  Expr value;
};

/// Likewise for a stream. It may be null.
struct Printed {
  template <OnDevice T>
  Printed(const T& given) : array(given) {}

  Array array;
};

/// Operations that have the same rules for their types.
enum class Family : unsigned char {
  array,
  scalar,
  cast,
  arithmetic,
  division,
  negation,
  bitwise,
  inversion,
  shift,
  comparison,
  selection,
  extreme,
  magnitude,
  sign,
  bit_count,
  power,
  floating,
  rounding,
  with_integer,
  test,
  complex_part,
};

/// `name` is OpenCL C's, and lasts. The operands are moved from.
/// @throws ArgumentError for types or shapes that do not go together.
Expr combine(Family family, std::string_view name, std::span<Expr> operands);

template <std::same_as<Operand>... Operands>
Expr combined(Family family, std::string_view name, Operands&... operands) {
  std::array all{std::move(operands.value)...};
  return combine(family, name, all);
}

cl::Event assign(const Array& target, const Expr& value, const Call& call);

}  // namespace detail

/// A new array of the expression's values. Does not block. With counted views in it, so is the result.
Array evaluate(const Expr& value, const Call& call = {});

/// Floats become integers by truncation, as far as the type goes, and NaN becomes 0. A complex number gives its real
/// part.
Expr cast(const Expr& value, const DType& dtype);
template <detail::HostScalar T>
Expr cast(const Expr& value) {
  return cast(value, dtype_of<T>());
}

/// Both choices are computed, and neither can fail.
Expr where(detail::Operand condition, detail::Operand if_true, detail::Operand if_false);
Expr square(detail::Operand a);

/// An array with that value in each element. Does not block.
template <Element T>
Array full(const cl::CommandQueue& queue, Size size, const T& value, const Allocator& allocator = {}) {
  Array array = empty<T>(queue, size, allocator);
  array.assign(value);
  return array;
}

/// That many evenly spaced floats, of which the first is `start` and the last `stop`. Does not block.
Array linspace(const cl::CommandQueue& queue, const DType& dtype, double start, double stop, Size size);
template <std::floating_point T>
Array linspace(const cl::CommandQueue& queue, double start, double stop, Size size) {
  return linspace(queue, dtype_of<T>(), start, stop, size);
}

/// As a stream shows it: in rows of brackets, and only the ends of more than 1000 elements. Blocks.
std::string to_string(const Expr& value);

template <class Value>
requires std::same_as<Value, Expr> || Element<Value> cl::Event Array::assign(const Value& value, const Call& call)
const { return detail::assign(*this, Expr(value), call); }

namespace expressions {

// These two have its type and shape, or its count.
Array empty_like(const Expr& model, const Call& call = {});
Array zeros_like(const Expr& model, const Call& call = {});

#define CLSPLICE_BINARY(family, op)                               \
  inline Expr operator op(detail::Operand a, detail::Operand b) { \
    return detail::combined(detail::Family::family, #op, a, b);   \
  }
// An array is overwritten, with no wait. An expression becomes a longer one.
#define CLSPLICE_COMPOUND(family, op)                                                                      \
  CLSPLICE_BINARY(family, op)                                                                              \
  inline const Array& operator op##=(const Array& target, detail::Operand b) {                             \
    target.assign(target op std::move(b));                                                                 \
    return target;                                                                                         \
  }                                                                                                        \
  inline Expr& operator op##=(Expr& target, detail::Operand b) { return target = target op std::move(b); } \
  void operator op##=(const Expr& target, detail::Operand b) = delete;

CLSPLICE_COMPOUND(arithmetic, +)
CLSPLICE_COMPOUND(arithmetic, -)
CLSPLICE_COMPOUND(arithmetic, *)
CLSPLICE_COMPOUND(division, /)
CLSPLICE_COMPOUND(division, %)
CLSPLICE_COMPOUND(bitwise, &)
CLSPLICE_COMPOUND(bitwise, |)
CLSPLICE_COMPOUND(bitwise, ^)
CLSPLICE_COMPOUND(shift, <<)
CLSPLICE_COMPOUND(shift, >>)
CLSPLICE_BINARY(comparison, ==)
CLSPLICE_BINARY(comparison, !=)
CLSPLICE_BINARY(comparison, <)
CLSPLICE_BINARY(comparison, <=)
CLSPLICE_BINARY(comparison, >)
CLSPLICE_BINARY(comparison, >=)
#undef CLSPLICE_BINARY
#undef CLSPLICE_COMPOUND

inline Expr operator+(detail::Operand a) { return std::move(a.value); }
inline Expr operator-(detail::Operand a) { return detail::combined(detail::Family::negation, "-", a); }
inline Expr operator~(detail::Operand a) { return detail::combined(detail::Family::inversion, "~", a); }

// These three need an expression, since of arrays they ask whether those are null.
template <std::same_as<Expr> A>
Expr operator!(const A& a) {
  return ~cast<bool>(a);
}
template <detail::OnDevice A, detail::OnDevice B>
requires std::same_as<A, Expr> || std::same_as<B, Expr> Expr operator&&(const A& a, const B& b) {
  return cast<bool>(a) & cast<bool>(b);
}
template <detail::OnDevice A, detail::OnDevice B>
requires std::same_as<A, Expr> || std::same_as<B, Expr> Expr operator||(const A& a, const B& b) {
  return cast<bool>(a) | cast<bool>(b);
}

std::ostream& operator<<(std::ostream& out, const detail::Printed& value);

}  // namespace expressions
}  // namespace clsplice
