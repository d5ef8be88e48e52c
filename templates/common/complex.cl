// Complex numbers, laid out like std::complex, under PyOpenCL's names.
// The prelude supplies CLS_REAL, and CLS_COMPLEX(name) for cfloat_name or cdouble_name.
#define CLS_Z CLS_COMPLEX(t)

typedef union {
  struct {
    CLS_REAL real, imag;
  };
  struct {
    CLS_REAL x, y;
  };
} CLS_Z;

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

// Scales the divisor first, so that its square can neither overflow nor vanish.
CLS_INLINE CLS_Z CLS_COMPLEX(divide)(CLS_Z z, CLS_Z w) {
  const CLS_REAL scale = fmax(fabs(w.real), fabs(w.imag));
  const CLS_Z scaled = CLS_COMPLEX(divider)(w, scale);
  const CLS_Z inverse = CLS_COMPLEX(divider)(CLS_COMPLEX(conj)(scaled), CLS_COMPLEX(abs_squared)(scaled));
  return CLS_COMPLEX(divider)(CLS_COMPLEX(mul)(z, inverse), scale);
}
CLS_INLINE CLS_Z CLS_COMPLEX(rdivide)(CLS_REAL r, CLS_Z z) { return CLS_COMPLEX(divide)(CLS_NEW(r, 0), z); }

CLS_INLINE CLS_Z CLS_COMPLEX(exp)(CLS_Z z) { return CLS_COMPLEX(mulr)(CLS_NEW(cos(z.imag), sin(z.imag)), exp(z.real)); }
CLS_INLINE CLS_Z CLS_COMPLEX(log)(CLS_Z z) { return CLS_NEW(log(CLS_COMPLEX(abs)(z)), CLS_COMPLEX(arg)(z)); }

CLS_INLINE CLS_Z CLS_COMPLEX(pow)(CLS_Z z, CLS_Z w) {
  if (z.real == 0 && z.imag == 0 && w.real >= 0) return CLS_NEW(w.real == 0 && w.imag == 0, 0);
  return CLS_COMPLEX(exp)(CLS_COMPLEX(mul)(w, CLS_COMPLEX(log)(z)));
}
CLS_INLINE CLS_Z CLS_COMPLEX(powr)(CLS_Z z, CLS_REAL r) { return CLS_COMPLEX(pow)(z, CLS_NEW(r, 0)); }
CLS_INLINE CLS_Z CLS_COMPLEX(rpow)(CLS_REAL r, CLS_Z z) { return CLS_COMPLEX(pow)(CLS_NEW(r, 0), z); }

// Takes the larger part by a sum, which cannot cancel, and the smaller from it.
CLS_INLINE CLS_Z CLS_COMPLEX(sqrt)(CLS_Z z) {
  const CLS_REAL larger = sqrt(CLS_COMPLEX(abs)(z) / 2 + fabs(z.real) / 2);
  const CLS_REAL smaller = larger == 0 ? 0 : fabs(z.imag) / (2 * larger);
  return z.real >= 0 ? CLS_NEW(larger, copysign(smaller, z.imag)) : CLS_NEW(smaller, copysign(larger, z.imag));
}

CLS_INLINE CLS_Z CLS_COMPLEX(sinh)(CLS_Z z) { return CLS_NEW(sinh(z.real) * cos(z.imag), cosh(z.real) * sin(z.imag)); }
CLS_INLINE CLS_Z CLS_COMPLEX(cosh)(CLS_Z z) { return CLS_NEW(cosh(z.real) * cos(z.imag), sinh(z.real) * sin(z.imag)); }

// By the addition theorem, whose terms stay finite where sinh and cosh do not.
CLS_INLINE CLS_Z CLS_COMPLEX(tanh)(CLS_Z z) {
  const CLS_REAL along = tanh(z.real), across = tan(z.imag);
  return CLS_COMPLEX(divide)(CLS_NEW(along, across), CLS_NEW(1, along * across));
}

// The circular functions are the hyperbolic ones, a quarter turn away.
#define CLS_TIMES_I(z) CLS_COMPLEX(turn)(z, 1)
#define CLS_OVER_I(z) CLS_COMPLEX(turn)(z, -1)
CLS_INLINE CLS_Z CLS_COMPLEX(turn)(CLS_Z z, CLS_REAL sense) { return CLS_NEW(-sense * z.imag, sense * z.real); }
CLS_INLINE CLS_Z CLS_COMPLEX(sin)(CLS_Z z) { return CLS_OVER_I(CLS_COMPLEX(sinh)(CLS_TIMES_I(z))); }
CLS_INLINE CLS_Z CLS_COMPLEX(cos)(CLS_Z z) { return CLS_COMPLEX(cosh)(CLS_TIMES_I(z)); }
CLS_INLINE CLS_Z CLS_COMPLEX(tan)(CLS_Z z) { return CLS_OVER_I(CLS_COMPLEX(tanh)(CLS_TIMES_I(z))); }
// clang-format on
