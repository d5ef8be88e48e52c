// For snippets: cls_atomic_add, cls_atomic_min and cls_atomic_max on numbers of 32 and 64 bits in global memory. Each
// returns what was there. With CLS_ATOMICS_HAVE_PTX, NVIDIA adds floats in one instruction.

// Replaces `old` by `wanted`, an expression of that and `value`, unless it would stay the same.
#define CLS_DEFINE_BY_EXCHANGE(name, type, word, exchange, wanted)                               \
  CLS_OVERLOAD type name(volatile global type* address, type value) {                            \
    volatile global word* bits = (volatile global word*)address;                                 \
    word seen = CLS_ATOMICS_HAVE_PTX ? *bits : exchange(bits, 0, 0), tried;                      \
    do {                                                                                         \
      tried = seen;                                                                              \
      const type old = as_##type(tried), replacement = (wanted);                                 \
      if (as_##word(replacement) != tried) seen = exchange(bits, tried, as_##word(replacement)); \
    } while (seen != tried);                                                                     \
    return as_##type(seen);                                                                      \
  }
#define CLS_DEFINE_BY_BUILT_IN(name, type, built_in) \
  CLS_OVERLOAD type name(volatile global type* address, type value) { return built_in(address, value); }

// As fmin and fmax, a NaN loses to any number; and -0 is less than +0, so the order of the calls changes no bit.
#define CLS_FLOAT_BELOW(a, b) ((a) < (b) || ((a) == (b) && signbit(a)))
#define CLS_DEFINE_FLOAT_EXTREMES(type, word, exchange)                                              \
  CLS_DEFINE_BY_EXCHANGE(cls_atomic_min, type, word, exchange,                                       \
                         CLS_FLOAT_BELOW(value, old) || (isnan(old) && !isnan(value)) ? value : old) \
  CLS_DEFINE_BY_EXCHANGE(cls_atomic_max, type, word, exchange,                                       \
                         CLS_FLOAT_BELOW(old, value) || (isnan(old) && !isnan(value)) ? value : old)
#define CLS_DEFINE_INTEGER_ATOMICS(type, add, least, greatest) \
  CLS_DEFINE_BY_BUILT_IN(cls_atomic_add, type, add)            \
  CLS_DEFINE_BY_BUILT_IN(cls_atomic_min, type, least)          \
  CLS_DEFINE_BY_BUILT_IN(cls_atomic_max, type, greatest)

CLS_DEFINE_INTEGER_ATOMICS(int, atomic_add, atomic_min, atomic_max)
CLS_DEFINE_INTEGER_ATOMICS(uint, atomic_add, atomic_min, atomic_max)
CLS_DEFINE_FLOAT_EXTREMES(float, uint, atomic_cmpxchg)
#if CLS_ATOMICS_HAVE_PTX
CLS_OVERLOAD float cls_atomic_add(volatile global float* address, float value) {
  asm volatile("atom.global.add.f32 %0, [%1], %0;" : "+f"(value) : "l"(address) : "memory");
  return value;
}
#else
CLS_DEFINE_BY_EXCHANGE(cls_atomic_add, float, uint, atomic_cmpxchg, old + value)
#endif

#ifdef cl_khr_int64_base_atomics
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
CLS_DEFINE_INTEGER_ATOMICS(long, atom_add, atom_min, atom_max)
CLS_DEFINE_INTEGER_ATOMICS(ulong, atom_add, atom_min, atom_max)
#else
#define CLS_DEFINE_LONG_ATOMICS(type)                                                \
  CLS_DEFINE_BY_BUILT_IN(cls_atomic_add, type, atom_add)                             \
  CLS_DEFINE_BY_EXCHANGE(cls_atomic_min, type, ulong, atom_cmpxchg, min(old, value)) \
  CLS_DEFINE_BY_EXCHANGE(cls_atomic_max, type, ulong, atom_cmpxchg, max(old, value))
CLS_DEFINE_LONG_ATOMICS(long)
CLS_DEFINE_LONG_ATOMICS(ulong)
#endif

#ifdef cl_khr_fp64
CLS_DEFINE_FLOAT_EXTREMES(double, ulong, atom_cmpxchg)
#if CLS_ATOMICS_HAVE_PTX && CLS_NVIDIA_GENERATION >= 6
CLS_OVERLOAD double cls_atomic_add(volatile global double* address, double value) {
  asm volatile("atom.global.add.f64 %0, [%1], %0;" : "+d"(value) : "l"(address) : "memory");
  return value;
}
#else
CLS_DEFINE_BY_EXCHANGE(cls_atomic_add, double, ulong, atom_cmpxchg, old + value)
#endif
#endif
#endif

// Clang would pass any other pointer to one of those. It prefers these to that, and a matching one to these.
__attribute__((overloadable, unavailable)) int cls_atomic_add(volatile global void*, float2);
__attribute__((overloadable, unavailable)) int cls_atomic_min(volatile global void*, float2);
__attribute__((overloadable, unavailable)) int cls_atomic_max(volatile global void*, float2);
