// The preamble of argmin and argmax, for which the least *entry* wins: a key's code, then its position, then its sign,
// which the code of a zero or a NaN does not tell. Keys come as their bits, so a device needs no arithmetic for them.
// The spec supplies the types `key_bits` and `entry`; IS_WIDE, if that is a ulong2; FRACTION_BITS, which is 0 unless
// the keys are floats; FLIP, the bits to invert so that the best key is the least; and NO_KEY, for an empty segment.
constant key_bits sign_bit = (key_bits)1 << (8 * sizeof(key_bits) - 1);

static inline key_bits infinite_bits(void) { return sign_bit - ((key_bits)1 << FRACTION_BITS); }

static inline entry entry_of(key_bits bits, long position) {
  const key_bits magnitude = bits & (sign_bit - 1),
                 order = bits >= sign_bit ? sign_bit - magnitude : sign_bit + magnitude;
  const key_bits code = FRACTION_BITS == 0 ? bits ^ FLIP : magnitude > infinite_bits() ? 0 : order ^ FLIP;
  const uint sign = FRACTION_BITS != 0 && bits >= sign_bit;
#if IS_WIDE
  return (entry)(code, 2 * position + sign);
#else
  return upsample((uint)code, 2 * (uint)position + sign);
#endif
}

static inline entry best_of(entry a, entry b) {
#if IS_WIDE
  return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y)) ? a : b;
#else
  return a < b ? a : b;
#endif
}

// The code, and the rest, which is -1 for the neutral.
static inline long2 halves_of(entry best) {
#if IS_WIDE
  return as_long2(best);
#else
  return (long2)(best >> 32, best == ULONG_MAX ? -1L : (long)(uint)best);
#endif
}

static inline long position_of(entry best) { return halves_of(best).y >> 1; }

static inline key_bits key_of(entry best) {
  const long2 halves = halves_of(best);
  const key_bits order = halves.x ^ FLIP, quiet_nan = infinite_bits() | infinite_bits() >> 1;
  if (halves.y < 0) return NO_KEY;
  if (FRACTION_BITS == 0) return order;
  return (halves.x == 0 ? quiet_nan : (key_bits)abs_diff(order, sign_bit)) | (halves.y & 1 ? sign_bit : 0);
}
