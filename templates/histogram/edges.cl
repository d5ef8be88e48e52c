// Bins between edges. A first kernel rounds each edge up to the samples' type, exactly, and so a comparison of keys
// tells which side a sample is on. With even bins, an estimate in floats leaves few samples that need one.
// cls_edges has a key for each edge; then, for integers, whether each is above them all. The prelude supplies
// CLS_REAL, the type of the estimate, and CLS_PARAMS has the fields of the host's `Estimate`.
#include "base/exact.cl"
#include "base/key.cl"
#include "histogram/common.cl"

#define CLS_LAST_KEY ((cls_key)-1)

typedef CLS_REAL cls_real;

CLS_INLINE cls_real cls_as_real(ulong bits) {
  const union {
    ulong bits;
    cls_real real;
  } both = {bits};
  return both.real;
}

CLS_INLINE cls_key cls_key_of(cls_sample bits, CLS_PARAMS) {
  return CLS_FRACTION_BITS ? cls_float_order(bits) : bits ^ (cls_key)cls_flip;
}

CLS_INLINE cls_real cls_distance_from_origin(cls_sample bits, CLS_PARAMS) {
#if CLS_FRACTION_BITS == 0
  const cls_key key = cls_key_of(bits, CLS_ARGS), origin = cls_origin;
  return key >= origin ? (cls_real)(cls_key)(key - origin) : -INFINITY;
#elif CLS_FRACTION_BITS == 10
  return vload_half(0, (const private half*)&bits) - cls_as_real(cls_origin);
#elif CLS_FRACTION_BITS == 23
  return as_float(bits) - cls_as_real(cls_origin);
#else  // On a device with no doubles this means nothing, and the host asks for no estimate.
  return cls_as_real(bits) - cls_as_real(cls_origin);
#endif
}

// A NaN is above all. Each comparison is one instruction with AVX2, where fmin and fmax take several.
CLS_INLINE cls_real cls_bound_place(cls_real place, cls_real top) {
#if CLS_GROUP_SIZE == 1
  const cls_real capped = place < top ? place : top;
  return capped > 0 ? capped : 0;
#else
  return fmax(fmin(place, top), (cls_real)0);
#endif
}

// Bounds the number of edges that the sample has reached, which is its bin plus one.
CLS_INLINE cls_guess cls_guess_bin(cls_sample sample, CLS_PARAMS) {
  const cls_real place = cls_distance_from_origin(sample, CLS_ARGS) * cls_as_real(cls_scale) + cls_as_real(cls_bias);
  const cls_real bounded = cls_bound_place(place, cls_as_real(cls_top));
  const int least = bounded, most = bounded + cls_as_real(cls_spread);
  return (cls_guess){least - 1, most - least};
}

CLS_INLINE bool cls_reaches(cls_sample sample, uint edge, CLS_PARAMS) {
  const cls_key key = cls_key_of(sample, CLS_ARGS);
  if (!CLS_FRACTION_BITS && key == CLS_LAST_KEY) return !cls_edges[cls_bins + 1 + edge];
  return key >= cls_edges[edge];
}

CLS_INLINE void cls_set_edge_key(long edge, cls_key key, bool is_above_all, CLS_PARAMS) {
  cls_edges[edge] = is_above_all ? CLS_LAST_KEY : key;
  if (!CLS_FRACTION_BITS) cls_edges[cls_bins + 1 + edge] = is_above_all;
}

CLS_INLINE void cls_set_edge(long edge, cls_exact number, CLS_PARAMS) {
#if CLS_FRACTION_BITS
  cls_set_edge_key(edge, cls_float_order(cls_to_float(number, sizeof(cls_key), CLS_UPWARD)), false, CLS_ARGS);
#else
  number.exponent = min(number.exponent, 66 - cls_bit_length(number.magnitude));  // That is beyond every type too.
  const cls_wide whole = cls_negated_if(number.is_negative, cls_rounded_magnitude(number, 0, CLS_UPWARD));
  const cls_wide key = cls_wide_sum(whole, cls_widen(cls_flip));
  const bool is_below_all = (long)key.high < 0;
  cls_set_edge_key(edge, is_below_all ? 0 : key.low, !is_below_all && (key.high > 0 || key.low > CLS_LAST_KEY),
                   CLS_ARGS);
#endif
}

CLS_INLINE cls_exact cls_product(ulong magnitude, int exponent, bool is_negative, ulong factor) {
  return (cls_exact){{magnitude * factor, mul_hi(magnitude, factor)}, exponent, is_negative};
}

// Of two numbers of up to 96 bits. If the smaller loses any, too few cancel for that to matter.
CLS_INLINE cls_exact cls_exact_sum(cls_exact a, cls_exact b) {
  if (cls_is_zero(a.magnitude)) return b;
  if (cls_is_zero(b.magnitude)) return a;
  const int exponent = max(cls_ceiling_exponent(a), cls_ceiling_exponent(b)) - 126;
  return cls_from_signed(cls_wide_sum(cls_negated_if(a.is_negative, cls_magnitude_at(a, exponent)),
                                      cls_negated_if(b.is_negative, cls_magnitude_at(b, exponent))),
                         exponent);
}

// By a divisor of up to 32 bits.
CLS_INLINE cls_exact cls_quotient(cls_exact a, ulong divisor) {
  const int exponent = cls_ceiling_exponent(a) - 128;
  const cls_wide all = cls_magnitude_at(a, exponent);
  const ulong middle = all.high % divisor << 32 | all.low >> 32, last = middle % divisor << 32 | (uint)all.low;
  const cls_wide quotient = {middle / divisor << 32 | last / divisor | (last % divisor != 0), all.high / divisor};
  return (cls_exact){quotient, exponent, a.is_negative};
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(even_edges)(ulong low, long low_exponent, long low_is_negative, ulong high, long high_exponent,
                          long high_is_negative, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  CLS_FOR_OWN_SHARE(edge, cls_bins + 1) {
    const cls_exact total = cls_exact_sum(cls_product(low, low_exponent, low_is_negative, cls_bins - edge),
                                          cls_product(high, high_exponent, high_is_negative, edge));
    cls_set_edge(edge, cls_quotient(total, cls_bins), CLS_ARGS);
  }
  CLS_LEAVE();
}

CLS_INLINE void cls_set_float_edge(long edge, ulong bits, int size, CLS_PARAMS) {
  if (cls_exponent_field(bits, size) < cls_exponent_field(~0UL, size)) {
    cls_set_edge(edge, cls_from_float(bits, size), CLS_ARGS);
  } else if (bits == (cls_sign_bit(size) | cls_infinity(size))) {
    cls_set_edge_key(edge, 0, false, CLS_ARGS);
  } else {
    const bool is_above_all = !CLS_FRACTION_BITS || cls_is_nan(bits, size);
    cls_set_edge_key(edge, cls_float_order(CLS_SIGN - 1 - CLS_FRACTION), is_above_all, CLS_ARGS);
  }
}

// The user's edges are numbers of `size` bytes. If they have a count, `live_bins` gets one less.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(given_edges)(global const uchar* given, long offset, long size, long are_floats, long are_signed,
                           global const uchar* count, long count_at, long count_form, global int* live_bins,
                           CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long live_edges = cls_least_count(count, count_at, count_form, cls_bins + 1);
  if (count_form != 0 && get_global_id(0) == 0) *live_bins = max(live_edges - 1, 0L);
  CLS_FOR_OWN_SHARE(edge, cls_bins + 1) {
    if (edge >= live_edges) {
      cls_set_edge_key(edge, 0, true, CLS_ARGS);
      continue;
    }
    const ulong bits = cls_read_number(given, offset + edge, size | (are_signed || size == 8 ? CLS_IS_SIGNED : 0), 0);
    if (are_floats) {
      cls_set_float_edge(edge, bits, size, CLS_ARGS);
    } else {
      cls_set_edge(edge, cls_from_signed((cls_wide){bits, are_signed && (long)bits < 0 ? ~0UL : 0}, 0), CLS_ARGS);
    }
  }
  CLS_LEAVE();
}
