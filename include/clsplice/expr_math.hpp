// OpenCL's mathematical functions, for arrays and expressions. Integers become the least floats that hold them, unless
// a function makes sense for integers too.
#pragma once

#include "clsplice/expr.hpp"

namespace clsplice {

// An unqualified call finds these by its arguments. `using namespace clsplice` does not bring them in, so they take no
// name from a program, such as its own `real` or `step`.
#define CLSPLICE_FUNCTION(family, arity, name)                                           \
  namespace expressions {                                                                \
  inline Expr name(CLSPLICE_OPERANDS_##arity(detail::Operand)) {                         \
    return detail::combined(detail::Family::family, #name, CLSPLICE_OPERANDS_##arity()); \
  }                                                                                      \
  }
#define CLSPLICE_OPERANDS_1(type) type a
#define CLSPLICE_OPERANDS_2(type) type a, type b
#define CLSPLICE_OPERANDS_3(type) type a, type b, type c
// The C library has taken these names already, so `clsplice::sqrt` can work too.
#define CLSPLICE_C_FUNCTION(family, arity, name) \
  CLSPLICE_FUNCTION(family, arity, name)         \
  using expressions::name;

CLSPLICE_C_FUNCTION(floating, 1, acos)
CLSPLICE_C_FUNCTION(floating, 1, acosh)
CLSPLICE_C_FUNCTION(floating, 1, asin)
CLSPLICE_C_FUNCTION(floating, 1, asinh)
CLSPLICE_C_FUNCTION(floating, 1, atan)
CLSPLICE_C_FUNCTION(floating, 1, atanh)
CLSPLICE_C_FUNCTION(floating, 1, cbrt)
CLSPLICE_C_FUNCTION(floating, 1, cos)
CLSPLICE_C_FUNCTION(floating, 1, cosh)
CLSPLICE_C_FUNCTION(floating, 1, erf)
CLSPLICE_C_FUNCTION(floating, 1, erfc)
CLSPLICE_C_FUNCTION(floating, 1, exp)
CLSPLICE_C_FUNCTION(floating, 1, exp2)
CLSPLICE_C_FUNCTION(floating, 1, expm1)
CLSPLICE_C_FUNCTION(floating, 1, fabs)
CLSPLICE_C_FUNCTION(floating, 1, lgamma)
CLSPLICE_C_FUNCTION(floating, 1, log)
CLSPLICE_C_FUNCTION(floating, 1, log10)
CLSPLICE_C_FUNCTION(floating, 1, log1p)
CLSPLICE_C_FUNCTION(floating, 1, log2)
CLSPLICE_C_FUNCTION(floating, 1, logb)
CLSPLICE_C_FUNCTION(floating, 1, rint)
CLSPLICE_C_FUNCTION(floating, 1, sin)
CLSPLICE_C_FUNCTION(floating, 1, sinh)
CLSPLICE_C_FUNCTION(floating, 1, sqrt)
CLSPLICE_C_FUNCTION(floating, 1, tan)
CLSPLICE_C_FUNCTION(floating, 1, tanh)
CLSPLICE_C_FUNCTION(floating, 1, tgamma)
CLSPLICE_C_FUNCTION(floating, 2, atan2)
CLSPLICE_C_FUNCTION(floating, 2, copysign)
CLSPLICE_C_FUNCTION(floating, 2, fdim)
CLSPLICE_C_FUNCTION(floating, 2, fmax)
CLSPLICE_C_FUNCTION(floating, 2, fmin)
CLSPLICE_C_FUNCTION(floating, 2, fmod)
CLSPLICE_C_FUNCTION(floating, 2, hypot)
CLSPLICE_C_FUNCTION(floating, 2, nextafter)
CLSPLICE_C_FUNCTION(floating, 2, remainder)
CLSPLICE_C_FUNCTION(floating, 3, fma)
CLSPLICE_C_FUNCTION(rounding, 1, ceil)
CLSPLICE_C_FUNCTION(rounding, 1, floor)
CLSPLICE_C_FUNCTION(rounding, 1, round)
CLSPLICE_C_FUNCTION(rounding, 1, trunc)
CLSPLICE_C_FUNCTION(test, 1, isfinite)
CLSPLICE_C_FUNCTION(test, 1, isinf)
CLSPLICE_C_FUNCTION(test, 1, isnan)
CLSPLICE_C_FUNCTION(test, 1, signbit)
CLSPLICE_C_FUNCTION(magnitude, 1, abs)
CLSPLICE_C_FUNCTION(power, 2, pow)
CLSPLICE_C_FUNCTION(with_integer, 2, ldexp)

CLSPLICE_FUNCTION(floating, 1, acospi)
CLSPLICE_FUNCTION(floating, 1, asinpi)
CLSPLICE_FUNCTION(floating, 1, atanpi)
CLSPLICE_FUNCTION(floating, 1, cospi)
CLSPLICE_FUNCTION(floating, 1, degrees)
CLSPLICE_FUNCTION(floating, 1, exp10)
CLSPLICE_FUNCTION(floating, 1, radians)
CLSPLICE_FUNCTION(floating, 1, rsqrt)
CLSPLICE_FUNCTION(floating, 1, sinpi)
CLSPLICE_FUNCTION(floating, 1, tanpi)
CLSPLICE_FUNCTION(floating, 2, atan2pi)
CLSPLICE_FUNCTION(floating, 2, maxmag)
CLSPLICE_FUNCTION(floating, 2, minmag)
CLSPLICE_FUNCTION(floating, 2, powr)
CLSPLICE_FUNCTION(floating, 2, step)
CLSPLICE_FUNCTION(floating, 3, mad)
CLSPLICE_FUNCTION(floating, 3, mix)
CLSPLICE_FUNCTION(floating, 3, smoothstep)
CLSPLICE_FUNCTION(with_integer, 2, pown)
CLSPLICE_FUNCTION(with_integer, 2, rootn)
CLSPLICE_FUNCTION(extreme, 2, max)
CLSPLICE_FUNCTION(extreme, 2, min)
CLSPLICE_FUNCTION(sign, 1, sign)
CLSPLICE_FUNCTION(bit_count, 1, clz)
CLSPLICE_FUNCTION(bit_count, 1, popcount)
CLSPLICE_FUNCTION(complex_part, 1, arg)
CLSPLICE_FUNCTION(complex_part, 1, conj)
CLSPLICE_FUNCTION(complex_part, 1, imag)
CLSPLICE_FUNCTION(complex_part, 1, real)
#undef CLSPLICE_C_FUNCTION
#undef CLSPLICE_FUNCTION
#undef CLSPLICE_OPERANDS_1
#undef CLSPLICE_OPERANDS_2
#undef CLSPLICE_OPERANDS_3

namespace expressions {

inline Expr clamp(detail::Operand a, detail::Operand low, detail::Operand high) {
  return min(max(std::move(a), std::move(low)), std::move(high));
}

// For two expressions, these are preferred to the standard library's.
template <std::same_as<Expr> Both>
Expr min(const Both& a, const Both& b) {
  return min(detail::Operand(a), detail::Operand(b));
}
template <std::same_as<Expr> Both>
Expr max(const Both& a, const Both& b) {
  return max(detail::Operand(a), detail::Operand(b));
}

}  // namespace expressions
}  // namespace clsplice
