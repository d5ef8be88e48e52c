// Exact numbers from integers alone, so that no device's floats have a say in the result.
typedef struct {
  ulong low, high;
} cls_wide;

CLS_INLINE cls_wide cls_widen(ulong low) { return (cls_wide){low, 0}; }
CLS_INLINE bool cls_is_zero(cls_wide a) { return (a.low | a.high) == 0; }
CLS_INLINE int cls_bit_length(cls_wide a) { return a.high != 0 ? 128 - (int)clz(a.high) : 64 - (int)clz(a.low); }

CLS_INLINE cls_wide cls_wide_sum(cls_wide a, cls_wide b) {
  const ulong low = a.low + b.low;
  return (cls_wide){low, a.high + b.high + (low < a.low)};
}

CLS_INLINE cls_wide cls_negated_if(bool negates, cls_wide a) {
  return (cls_wide){negates ? -a.low : a.low, negates ? ~a.high + (a.low == 0) : a.high};
}

// Multiplies by a power of two. Bits that leave at either end are lost.
CLS_INLINE cls_wide cls_shifted(cls_wide a, int by) {
  if (by <= -128 || by >= 128) return cls_widen(0);
  if (by >= 64) return (cls_wide){0, a.low << (by - 64)};
  if (by <= -64) return cls_widen(a.high >> (-by - 64));
  if (by >= 0) return (cls_wide){a.low << by, a.high << by | a.low >> 1 >> (63 - by)};
  return (cls_wide){a.low >> -by | a.high << (64 + by), a.high >> -by};
}

// The magnitude times two to the exponent. Where low bits have been lost, the magnitude is odd: it then still lies on
// the right side of every even one.
typedef struct {
  cls_wide magnitude;
  int exponent;
  int is_negative;
} cls_exact;

// The least power of two that is above the number, as an exponent.
CLS_INLINE int cls_ceiling_exponent(cls_exact a) { return cls_bit_length(a.magnitude) + a.exponent; }

// Its magnitude for another exponent, with which that must fit.
CLS_INLINE cls_wide cls_magnitude_at(cls_exact a, int exponent) {
  cls_wide kept = cls_shifted(a.magnitude, a.exponent - exponent);
  kept.low |= exponent > a.exponent && !cls_is_zero(cls_shifted(a.magnitude, max(128 + a.exponent - exponent, 0)));
  return kept;
}

// From two's complement.
CLS_INLINE cls_exact cls_from_signed(cls_wide a, int exponent) {
  const bool is_negative = (long)a.high < 0;
  return (cls_exact){cls_negated_if(is_negative, a), exponent, is_negative};
}

typedef enum { CLS_TO_NEAREST, CLS_UPWARD } cls_rounding;

// Its magnitude as a whole number of units.
CLS_INLINE cls_wide cls_rounded_magnitude(cls_exact a, int unit_exponent, cls_rounding rounding) {
  const cls_wide quarters = cls_magnitude_at(a, unit_exponent - 2);
  const ulong lift = rounding == CLS_TO_NEAREST ? 1 + (quarters.low >> 2 & 1) : a.is_negative ? 0 : 3;
  return cls_shifted(cls_wide_sum(quarters, cls_widen(lift)), -2);
}

// A format of floats goes by its size in bytes.
CLS_INLINE int cls_fraction_bits(int size) { return size == 2 ? 10 : size == 4 ? 23 : 52; }
CLS_INLINE ulong cls_sign_bit(int size) { return 1UL << (8 * size - 1); }
CLS_INLINE ulong cls_infinity(int size) { return cls_sign_bit(size) - (1UL << cls_fraction_bits(size)); }
CLS_INLINE int cls_exponent_field(ulong bits, int size) {
  return (bits & cls_infinity(size)) >> cls_fraction_bits(size);
}
CLS_INLINE bool cls_is_nan(ulong bits, int size) { return (bits & (cls_sign_bit(size) - 1)) > cls_infinity(size); }

// The exponent of the last place of the floats with this field.
CLS_INLINE int cls_last_place(int field, int size) {
  return max(field, 1) - cls_exponent_field(~0UL, size) / 2 - cls_fraction_bits(size);
}

CLS_INLINE cls_exact cls_from_float(ulong bits, int size) {
  const int field = cls_exponent_field(bits, size);
  const ulong lead = 1UL << cls_fraction_bits(size);
  return (cls_exact){cls_widen((bits & (lead - 1)) | (field > 0 ? lead : 0)), cls_last_place(field, size),
                     (bits & cls_sign_bit(size)) != 0};
}

CLS_INLINE ulong cls_to_float(cls_exact a, int size, cls_rounding rounding) {
  if (cls_is_zero(a.magnitude)) return 0;
  const int least = cls_last_place(0, size), place = max(cls_ceiling_exponent(a) - 1 - cls_fraction_bits(size), least);
  // The magnitude's leading bit, and any carry from rounding, add to the field.
  const ulong field = min(place - least, cls_exponent_field(~0UL, size));
  const ulong bits = (field << cls_fraction_bits(size)) + cls_rounded_magnitude(a, place, rounding).low;
  const ulong largest = cls_infinity(size) - (rounding == CLS_UPWARD && a.is_negative);
  return min(bits, largest) | (a.is_negative ? cls_sign_bit(size) : 0);
}
