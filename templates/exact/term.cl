// The *terms* of an exact sum: floats, or the whole products of two, as integers. No device's floats have a say.
// The prelude supplies the hooks, which give the floats' bits; their sizes, of which CLS_Y_SIZE is 0 with no second
// factor; CLS_PIECE_BITS and CLS_PIECES; and CLS_PLACES, the number of places that a finite term can have.
#include "base/exact.cl"

ulong cls_x(long i, CLS_PARAMS);
ulong cls_y(long i, CLS_PARAMS);

#define CLS_PIECE_MASK ((1 << CLS_PIECE_BITS) - 1)

// What digits cannot tell of a sum. The first two decide the sign of a zero.
enum { CLS_HAS_TERM = 1, CLS_HAS_PLUS = 2, CLS_PLUS_INFINITY = 4, CLS_MINUS_INFINITY = 8, CLS_NOT_A_NUMBER = 4 | 8 };

// A *place* counts bits from the last one of the least subnormal. A sign is 0 or -1.
typedef struct {
  uint low, high;  // The pieces of the magnitude.
  int place, sign, is_finite;
} cls_factor;

typedef struct {
  int pieces[CLS_PIECES];  // From the lowest on, each with the sign.
  int place, sign, is_zero;
} cls_term;

CLS_INLINE int cls_least_exponent(void) {
  return cls_last_place(0, CLS_X_SIZE) + (CLS_Y_SIZE ? cls_last_place(0, CLS_Y_SIZE) : 0);
}

// In words of 32 bits, which a GPU has, and of which a vector holds more.
CLS_INLINE cls_factor cls_factor_of(ulong bits, int size) {
  const int below = size == 8 ? 32 : 0, fraction = cls_fraction_bits(size) - below;
  const uint word = bits >> below, sign_bit = cls_sign_bit(size) >> below, rest = word & (sign_bit - 1);
  const int field = rest >> fraction, place = max(field, 1) - 1;
  const uint lead = rest - (place << fraction);  // What is left of the field is the hidden bit.
  return (cls_factor){below ? (uint)bits & CLS_PIECE_MASK : lead,
                      below ? lead << (32 - CLS_PIECE_BITS) | (uint)bits >> CLS_PIECE_BITS : 0, place,
                      -(int)(word >= sign_bit), field < cls_exponent_field(~0UL, size)};
}

CLS_INLINE int cls_is_zero_factor(cls_factor factor) { return (factor.low | factor.high) == 0; }

// An infinity or a NaN has a place from CLS_PLACES on.
CLS_INLINE cls_term cls_term_at(long i, CLS_PARAMS) {
  const cls_factor x = cls_factor_of(cls_x(i, CLS_ARGS), CLS_X_SIZE);
#if CLS_Y_SIZE
  const cls_factor y = cls_factor_of(cls_y(i, CLS_ARGS), CLS_Y_SIZE);
  const ulong low = (ulong)x.low * y.low;
  const ulong middle = (ulong)x.low * y.high + (ulong)x.high * y.low + (low >> CLS_PIECE_BITS);
  const ulong high = (ulong)x.high * y.high + (middle >> CLS_PIECE_BITS);
  const int magnitude[] = {low & CLS_PIECE_MASK, middle & CLS_PIECE_MASK, high & CLS_PIECE_MASK,
                           high >> CLS_PIECE_BITS};
  cls_term term = {{0},
                   x.is_finite & y.is_finite ? x.place + y.place : CLS_PLACES,
                   x.sign ^ y.sign,
                   cls_is_zero_factor(x) | cls_is_zero_factor(y)};
#else
  const int magnitude[] = {x.low, x.high};
  cls_term term = {{0}, x.place, x.sign, cls_is_zero_factor(x)};
#endif
#pragma unroll
  for (int piece = 0; piece < CLS_PIECES; ++piece) term.pieces[piece] = (magnitude[piece] ^ term.sign) - term.sign;
  return term;
}

// The facts of a term that is not finite; 0 for any other.
CLS_INLINE uint cls_oddity_at(long i, CLS_PARAMS) {
  const cls_term term = cls_term_at(i, CLS_ARGS);
  bool is_nan = term.is_zero || cls_is_nan(cls_x(i, CLS_ARGS), CLS_X_SIZE);
#if CLS_Y_SIZE
  is_nan |= cls_is_nan(cls_y(i, CLS_ARGS), CLS_Y_SIZE);
#endif
  return term.place < CLS_PLACES ? 0 : is_nan ? CLS_NOT_A_NUMBER : term.sign ? CLS_MINUS_INFINITY : CLS_PLUS_INFINITY;
}
