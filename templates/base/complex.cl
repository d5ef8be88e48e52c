// Complex numbers, laid out like std::complex, under PyOpenCL's names.
// The prelude supplies CLS_REAL, and CLS_COMPLEX(name) for cfloat_name or cdouble_name.
// Signed zeros, infinities and NaNs are as in std::complex, and a part overflows or vanishes only if its true value
// does. The exceptions are mul, fma and abs_squared: they are the plain formulas, so that loops over them stay fast.
#define CLS_Z CLS_COMPLEX(t)

// A helper's name. All that do not begin with cls_ are the user's.
#define CLS_Z_OWN(name) CLS_Z_PREFIXED(CLS_COMPLEX(name))
#define CLS_Z_PREFIXED(name) CLS_Z_PASTED(name)
#define CLS_Z_PASTED(name) cls_##name

// A long function, whose copies would cost more time in building than they save.
#define CLS_Z_LONG static inline

// Where two products cancel, fusing only one of them would leave its rounding error.
#define CLS_Z_UNFUSED _Pragma("OPENCL FP_CONTRACT OFF")

// Only anonymous structs can give each part both of PyOpenCL's names. They are C11, and all that goes beyond OpenCL
// C 1.2.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc11-extensions"
typedef union {
  struct {
    CLS_REAL real, imag;
  };
  struct {
    CLS_REAL x, y;
  };
} CLS_Z;
#pragma clang diagnostic pop

CLS_INLINE CLS_Z CLS_COMPLEX(new)(CLS_REAL real, CLS_REAL imag) { return (CLS_Z){{real, imag}}; }
#define CLS_NEW CLS_COMPLEX(new)

#ifndef cfloat_cast  // Macros, since they take either precision.
#define cfloat_cast(z) cfloat_new((z).real, (z).imag)
#define cdouble_cast(z) cdouble_new((z).real, (z).imag)
#endif

// clang-format off
CLS_INLINE CLS_Z CLS_COMPLEX(fromreal)(CLS_REAL r) { return CLS_NEW(r, 0); }
CLS_INLINE CLS_REAL CLS_COMPLEX(real)(CLS_Z z) { return z.real; }
CLS_INLINE CLS_REAL CLS_COMPLEX(imag)(CLS_Z z) { return z.imag; }
CLS_INLINE CLS_REAL CLS_COMPLEX(abs)(CLS_Z z) { return hypot(z.real, z.imag); }
CLS_INLINE CLS_REAL CLS_COMPLEX(abs_squared)(CLS_Z z) { return z.real * z.real + z.imag * z.imag; }
CLS_INLINE CLS_REAL CLS_COMPLEX(arg)(CLS_Z z) { return atan2(z.imag, z.real); }
CLS_INLINE CLS_Z CLS_COMPLEX(neg)(CLS_Z z) { return CLS_NEW(-z.real, -z.imag); }
CLS_INLINE CLS_Z CLS_COMPLEX(conj)(CLS_Z z) { return CLS_NEW(z.real, -z.imag); }

// An `r` before or after the name marks the operand that is real.
CLS_INLINE CLS_Z CLS_COMPLEX(add)(CLS_Z z, CLS_Z w) { return CLS_NEW(z.real + w.real, z.imag + w.imag); }
CLS_INLINE CLS_Z CLS_COMPLEX(addr)(CLS_Z z, CLS_REAL r) { return CLS_NEW(z.real + r, z.imag); }
CLS_INLINE CLS_Z CLS_COMPLEX(radd)(CLS_REAL r, CLS_Z z) { return CLS_COMPLEX(addr)(z, r); }
CLS_INLINE CLS_Z CLS_COMPLEX(sub)(CLS_Z z, CLS_Z w) { return CLS_NEW(z.real - w.real, z.imag - w.imag); }
CLS_INLINE CLS_Z CLS_COMPLEX(mulr)(CLS_Z z, CLS_REAL r) { return CLS_NEW(z.real * r, z.imag * r); }
CLS_INLINE CLS_Z CLS_COMPLEX(rmul)(CLS_REAL r, CLS_Z z) { return CLS_COMPLEX(mulr)(z, r); }
CLS_INLINE CLS_Z CLS_COMPLEX(divider)(CLS_Z z, CLS_REAL r) { return CLS_NEW(z.real / r, z.imag / r); }

CLS_INLINE CLS_Z CLS_COMPLEX(mul)(CLS_Z z, CLS_Z w) {
  return CLS_NEW(z.real * w.real - z.imag * w.imag, z.real * w.imag + z.imag * w.real);
}

CLS_INLINE CLS_Z CLS_COMPLEX(fma)(CLS_Z z, CLS_Z w, CLS_Z addend) {
  return CLS_NEW(fma(z.real, w.real, fma(-z.imag, w.imag, addend.real)),
                 fma(z.real, w.imag, fma(z.imag, w.real, addend.imag)));
}
// clang-format on

CLS_INLINE bool CLS_Z_OWN(is_zero)(CLS_Z z) { return z.real == 0 && z.imag == 0; }
CLS_INLINE bool CLS_Z_OWN(is_finite)(CLS_Z z) { return isfinite(z.real) && isfinite(z.imag); }
// Even if the other part is a NaN.
CLS_INLINE bool CLS_Z_OWN(is_infinite)(CLS_Z z) { return isinf(z.real) || isinf(z.imag); }

// Which way a number points: an infinite part counts as 1 and what stands beside it as 0, as does any NaN.
CLS_INLINE CLS_Z CLS_Z_OWN(direction)(CLS_Z z) {
  const bool is_far = CLS_Z_OWN(is_infinite)(z);
  return CLS_NEW(is_far || isnan(z.real) ? copysign((CLS_REAL)isinf(z.real), z.real) : z.real,
                 is_far || isnan(z.imag) ? copysign((CLS_REAL)isinf(z.imag), z.imag) : z.imag);
}

CLS_INLINE CLS_Z CLS_Z_OWN(unfused_product)(CLS_Z z, CLS_Z w) {
  CLS_Z_UNFUSED
  return CLS_NEW(z.real * w.real - z.imag * w.imag, z.real * w.imag + z.imag * w.real);
}

// The product as std::complex has it.
CLS_INLINE CLS_Z CLS_Z_OWN(product)(CLS_Z z, CLS_Z w) {
  const CLS_Z product = CLS_Z_OWN(unfused_product)(z, w);
  if (!isnan(product.real) || !isnan(product.imag)) return product;
  // The NaNs may hide an infinity: an operand's, or that of a term that overflowed.
  const CLS_Z way = CLS_Z_OWN(unfused_product)(CLS_Z_OWN(direction)(z), CLS_Z_OWN(direction)(w));
  const bool is_far = CLS_Z_OWN(is_infinite)(z) || CLS_Z_OWN(is_infinite)(w) || CLS_Z_OWN(is_infinite)(way);
  return is_far ? CLS_COMPLEX(mulr)(way, INFINITY) : product;
}

// Whether the product of two such numbers can neither overflow nor vanish.
CLS_INLINE bool CLS_Z_OWN(is_moderate)(CLS_REAL r) { return fabs(r) < 0x1p60f && (fabs(r) > 0x1p-60f || r == 0); }

// a * b + c * d, as the result times 2 to the `power`, for finite numbers of any size.
CLS_INLINE CLS_REAL CLS_Z_OWN(wide_dot)(CLS_REAL a, CLS_REAL b, CLS_REAL c, CLS_REAL d, int* power) {
  int of_a, of_b, of_c, of_d;
  const CLS_REAL left = frexp(a, &of_a) * frexp(b, &of_b), right = frexp(c, &of_c) * frexp(d, &of_d);
  const int of_left = of_a + of_b, of_right = of_c + of_d;
  *power = right == 0 || (left != 0 && of_left > of_right) ? of_left : of_right;
  return ldexp(left, of_left - *power) + ldexp(right, of_right - *power);
}

CLS_Z_LONG CLS_Z CLS_Z_OWN(extreme_quotient)(CLS_Z z, CLS_Z w) {
  if (CLS_Z_OWN(is_zero)(w)) return CLS_COMPLEX(mulr)(z, copysign((CLS_REAL)INFINITY, w.real));
  if (CLS_Z_OWN(is_infinite)(z) && CLS_Z_OWN(is_finite)(w)) {
    const CLS_Z far_part = CLS_NEW(isfinite(z.real) ? 0 : z.real, isfinite(z.imag) ? 0 : z.imag);
    return CLS_Z_OWN(product)(far_part, CLS_COMPLEX(conj)(w));
  }
  const bool vanishes = CLS_Z_OWN(is_infinite)(w);
  if (vanishes) w = CLS_Z_OWN(direction)(w);
  if (!CLS_Z_OWN(is_finite)(z) || !CLS_Z_OWN(is_finite)(w)) return CLS_NEW(NAN, NAN);
  int of_real, of_imag, of_norm;
  const CLS_REAL real = CLS_Z_OWN(wide_dot)(z.real, w.real, z.imag, w.imag, &of_real);
  const CLS_REAL imag = CLS_Z_OWN(wide_dot)(z.imag, w.real, -z.real, w.imag, &of_imag);
  const CLS_REAL norm = CLS_Z_OWN(wide_dot)(w.real, w.real, w.imag, w.imag, &of_norm);
  if (vanishes) return CLS_NEW(copysign((CLS_REAL)0, real), copysign((CLS_REAL)0, imag));
  return CLS_NEW(ldexp(real / norm, of_real - of_norm), ldexp(imag / norm, of_imag - of_norm));
}

CLS_INLINE CLS_Z CLS_Z_OWN(quotient)(CLS_Z z, CLS_Z w) {
  if (CLS_Z_OWN(is_moderate)(z.real) && CLS_Z_OWN(is_moderate)(z.imag) && CLS_Z_OWN(is_moderate)(w.real) &&
      CLS_Z_OWN(is_moderate)(w.imag) && !CLS_Z_OWN(is_zero)(w)) {
    return CLS_COMPLEX(divider)(CLS_Z_OWN(unfused_product)(z, CLS_COMPLEX(conj)(w)), CLS_COMPLEX(abs_squared)(w));
  }
  return CLS_Z_OWN(extreme_quotient)(z, w);
}

CLS_INLINE CLS_Z CLS_COMPLEX(divide)(CLS_Z z, CLS_Z w) {
  if (sizeof(CLS_REAL) == sizeof(float)) return CLS_Z_OWN(quotient)(z, w);
  // GCC's doubles divide by the divisor's larger part, whose sign so goes to a part that cancels to zero.
  const CLS_REAL side = copysign((CLS_REAL)1, fabs(w.real) < fabs(w.imag) ? w.imag : isfinite(w.imag) ? w.real : 1);
  return CLS_COMPLEX(mulr)(CLS_Z_OWN(quotient)(z, CLS_COMPLEX(mulr)(w, side)), side);
}

// Mesa takes any product with a constant 0 for +0, so the imaginary part is no constant.
CLS_INLINE CLS_Z CLS_COMPLEX(rdivide)(CLS_REAL r, CLS_Z z) {
  return CLS_COMPLEX(divide)(CLS_NEW(r, isnan(r) ? r : 0), z);
}

// The parts of `size` times the cosine and the sine of z.imag. A part that has overflowed stands for `share` times
// e^|z.real|, and its product may be finite.
CLS_Z_LONG CLS_Z CLS_Z_OWN(swung)(CLS_Z size, CLS_REAL share, CLS_Z z) {
  if (z.imag == 0) return CLS_NEW(size.real, signbit(size.imag) && !isnan(size.imag) ? -z.imag : z.imag);
  if (!isfinite(z.imag)) {  // With no angle, only zeros and an infinity remain.
    return CLS_NEW(size.real == 0 || isinf(z.real) ? size.real : NAN,
                   size.imag == 0 ? copysign(size.imag, z.imag) : NAN);
  }
  const CLS_REAL along = cos(z.imag), across = sin(z.imag);
  if (!CLS_Z_OWN(is_infinite)(size)) return CLS_NEW(size.real * along, size.imag * across);
  const CLS_REAL root = exp(fabs(z.real) / 4);
  return CLS_NEW(along * root * copysign(share, size.real) * root * root * root,
                 across * root * copysign(share, size.imag) * root * root * root);
}

CLS_INLINE CLS_Z CLS_COMPLEX(exp)(CLS_Z z) {
  if (isfinite(z.real) && !isfinite(z.imag)) return CLS_NEW(NAN, NAN);  // Also where the size has vanished.
  const CLS_REAL size = exp(z.real);
  return CLS_Z_OWN(swung)(CLS_NEW(size, size), 1, z);
}

CLS_INLINE CLS_Z CLS_COMPLEX(sinh)(CLS_Z z) { return CLS_Z_OWN(swung)(CLS_NEW(sinh(z.real), cosh(z.real)), 0.5f, z); }
CLS_INLINE CLS_Z CLS_COMPLEX(cosh)(CLS_Z z) { return CLS_Z_OWN(swung)(CLS_NEW(cosh(z.real), sinh(z.real)), 0.5f, z); }

CLS_Z_LONG CLS_Z CLS_COMPLEX(tanh)(CLS_Z z) {
  if (z.imag == 0) return CLS_NEW(tanh(z.real), z.imag);
  const CLS_REAL side = copysign((CLS_REAL)1, z.real);
  if (!isfinite(z.imag)) {
    return isinf(z.real) ? CLS_NEW(side, copysign((CLS_REAL)0, z.imag)) : CLS_NEW(z.real == 0 ? z.real : NAN, NAN);
  }
  const CLS_REAL slope = tan(z.imag), secant_squared = 1 + slope * slope;
  if (fabs(z.real) > 20) {  // From here on sinh and cosh round to the same size, and their product soon overflows.
    const CLS_REAL decay = exp(-fabs(z.real));
    return CLS_NEW(side, 4 * slope / secant_squared * decay * decay);
  }
  // Kahan's form, in which nothing cancels.
  const CLS_REAL odd = sinh(z.real), even = sqrt(1 + odd * odd);
  return CLS_COMPLEX(divider)(CLS_NEW(secant_squared * even * odd, slope), 1 + secant_squared * odd * odd);
}

// The logarithm of the absolute value, which itself may overflow, or round to 1.
CLS_Z_LONG CLS_REAL CLS_Z_OWN(log_abs)(CLS_Z z) {
  CLS_Z_UNFUSED
  if (!CLS_Z_OWN(is_finite)(z)) return CLS_Z_OWN(is_infinite)(z) ? INFINITY : NAN;
  const CLS_REAL larger = fmax(fabs(z.real), fabs(z.imag)), smaller = fmin(fabs(z.real), fabs(z.imag));
  if (larger < 0.5f || larger > 1.25f) {
    if (CLS_Z_OWN(is_moderate)(larger)) return log(CLS_COMPLEX(abs_squared)(z)) / 2;
    const CLS_REAL ratio = smaller / larger;
    return log(larger) + log1p(ratio * ratio) / 2;
  }
  // Near the unit circle these differences are exact, and the squares' rounding errors are all that is left.
  const CLS_REAL major = larger * larger, minor = smaller * smaller;
  const CLS_REAL excess = major < 0.5f ? (major - 0.5f) + (minor - 0.5f) : (major - 1) + minor;
  return log1p(excess + (fma(larger, larger, -major) + fma(smaller, smaller, -minor))) / 2;
}

CLS_Z_LONG CLS_Z CLS_COMPLEX(log)(CLS_Z z) { return CLS_NEW(CLS_Z_OWN(log_abs)(z), CLS_COMPLEX(arg)(z)); }

// 0 to the power of 0 is 1, as for real numbers.
CLS_INLINE CLS_Z CLS_COMPLEX(pow)(CLS_Z z, CLS_Z w) {
  if (CLS_Z_OWN(is_zero)(z) && CLS_Z_OWN(is_zero)(w)) return CLS_NEW(1, 0);
  return CLS_COMPLEX(exp)(CLS_Z_OWN(product)(w, CLS_COMPLEX(log)(z)));
}

// These two use the real power where there is one, since the error of a logarithm grows with the exponent.
CLS_INLINE CLS_Z CLS_COMPLEX(powr)(CLS_Z z, CLS_REAL r) {
  if (z.imag == 0 && (z.real > 0 || (z.real == 0 && r == 0))) return CLS_NEW(pow(z.real, r), 0);
  const CLS_Z exponent = CLS_COMPLEX(mulr)(CLS_COMPLEX(log)(z), r);
  return isnan(exponent.real) ? CLS_NEW(NAN, NAN) : CLS_COMPLEX(exp)(exponent);
}

CLS_INLINE CLS_Z CLS_COMPLEX(rpow)(CLS_REAL r, CLS_Z z) {
  if (!(r > 0) || isinf(r)) return CLS_COMPLEX(pow)(CLS_NEW(r, 0), z);
  if (isnan(z.real) || !isfinite(z.imag)) return CLS_NEW(NAN, NAN);
  const CLS_REAL size = pow(r, z.real);
  return CLS_Z_OWN(swung)(CLS_NEW(size, size), 1, CLS_COMPLEX(mulr)(z, log(r)));
}

// Takes the larger part by a sum, which cannot cancel, and the smaller from it.
CLS_INLINE CLS_Z CLS_COMPLEX(sqrt)(CLS_Z z) {
  if (isinf(z.imag)) return CLS_NEW(INFINITY, z.imag);
  // Away from both ends of the range, where the sum would overflow or lose its bits.
  const bool is_tiny = fabs(z.real) + fabs(z.imag) < 0x1p-60f;
  const CLS_Z scaled = CLS_COMPLEX(mulr)(z, is_tiny ? 0x1p60f : 0.25f);
  const CLS_REAL larger = sqrt((CLS_COMPLEX(abs)(scaled) + fabs(scaled.real)) / 2) * (is_tiny ? 0x1p-30f : 2);
  const CLS_REAL smaller = larger == 0 ? 0 : fabs(z.imag) / (2 * larger);
  return z.real >= 0 ? CLS_NEW(larger, copysign(smaller, z.imag)) : CLS_NEW(smaller, copysign(larger, z.imag));
}

// clang-format off
// The circular functions are the hyperbolic ones, a quarter turn away.
#define CLS_TIMES_I(z) CLS_COMPLEX(turn)(z, 1)
#define CLS_OVER_I(z) CLS_COMPLEX(turn)(z, -1)
CLS_INLINE CLS_Z CLS_COMPLEX(turn)(CLS_Z z, CLS_REAL sense) { return CLS_NEW(-sense * z.imag, sense * z.real); }
CLS_INLINE CLS_Z CLS_COMPLEX(sin)(CLS_Z z) { return CLS_OVER_I(CLS_COMPLEX(sinh)(CLS_TIMES_I(z))); }
CLS_INLINE CLS_Z CLS_COMPLEX(cos)(CLS_Z z) { return CLS_COMPLEX(cosh)(CLS_TIMES_I(z)); }
CLS_INLINE CLS_Z CLS_COMPLEX(tan)(CLS_Z z) { return CLS_OVER_I(CLS_COMPLEX(tanh)(CLS_TIMES_I(z))); }
// clang-format on
