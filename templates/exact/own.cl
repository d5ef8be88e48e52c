// A work-item's own sum, in fixed point over the whole range of the terms (Kulisch's accumulator). A digit stands for
// 16 bits and has 64, so it takes CLS_MOST_LOAD terms before it must carry. The prelude supplies that, CLS_DIGIT_BITS,
// CLS_DIGITS, and CLS_RESULT, a word of the result's size.
#include "exact/term.cl"

typedef struct {
  long digits[CLS_DIGITS];
  int begin, end;  // The other digits count as 0, so a short sum costs no more than its own places.
  uint facts;
  int load;  // At least the terms since the last carry.
} cls_own_sum;

CLS_INLINE void cls_own_clear(cls_own_sum* sum) { sum->begin = sum->end = sum->facts = sum->load = 0; }

// Before pieces are deposited at places from `least` to `most`.
CLS_INLINE void cls_own_cover(cls_own_sum* sum, uint least, uint most) {
  const int begin = least / CLS_DIGIT_BITS, end = most / CLS_DIGIT_BITS + 1;
  if (sum->begin == sum->end) sum->begin = sum->end = begin;
  CLS_PLAIN_LOOP
  while (sum->begin > begin) sum->digits[--sum->begin] = 0;
  CLS_PLAIN_LOOP
  while (sum->end < end) sum->digits[sum->end++] = 0;
}

CLS_INLINE void cls_own_deposit(cls_own_sum* sum, int piece, uint place) {
  sum->digits[place / CLS_DIGIT_BITS] += (long)piece * (1 << place % CLS_DIGIT_BITS);
}

CLS_INLINE void cls_own_add_digit(cls_own_sum* sum, int digit, long value) {
  if (value == 0) return;
  cls_own_cover(sum, digit * CLS_DIGIT_BITS, digit * CLS_DIGIT_BITS);
  sum->digits[digit] += value;
}

// Leaves each digit a `short`. Unlike in two's complement, a negative sum then has no more digits than a positive one,
// and the sign of any digits is that of the highest one that is not 0.
CLS_INLINE void cls_own_carry(cls_own_sum* sum) {
  int digit = sum->begin;
  CLS_PLAIN_LOOP
  for (long rest = 0; digit < sum->end || rest != 0; ++digit) {
    if (digit < sum->end) rest += sum->digits[digit];
    const long kept = rest << (64 - CLS_DIGIT_BITS) >> (64 - CLS_DIGIT_BITS);
    sum->digits[digit] = kept;
    rest = (rest - kept) >> CLS_DIGIT_BITS;
  }
  sum->end = digit;
}

#define CLS_PREFIX cls_own
#include "exact/run.cl"
#undef CLS_PREFIX

// Lowers the end to just above a digit that is not 0, and returns that; or 0 if there is none.
CLS_INLINE long cls_highest_digit(cls_own_sum* sum) {
  CLS_PLAIN_LOOP
  while (sum->end > sum->begin && sum->digits[sum->end - 1] == 0) --sum->end;
  return sum->end > sum->begin ? sum->digits[sum->end - 1] : 0;
}

CLS_INLINE cls_wide cls_with_low_bits(cls_wide upper, int bits, long lower) {
  return cls_wide_sum(cls_shifted(upper, bits), (cls_wide){lower, lower >> 63});
}

// To nearest, ties to even. This uses the sum up.
CLS_INLINE CLS_RESULT cls_rounded(cls_own_sum* sum) {
  const int size = sizeof(CLS_RESULT);
  const uint oddity = sum->facts & CLS_NOT_A_NUMBER;
  if (oddity == CLS_NOT_A_NUMBER) return cls_infinity(size) | 1UL << (cls_fraction_bits(size) - 1);
  if (oddity != 0) return cls_infinity(size) | (oddity == CLS_MINUS_INFINITY ? cls_sign_bit(size) : 0);
  cls_own_carry(sum);
  if (cls_highest_digit(sum) == 0) return sum->facts == CLS_HAS_TERM ? cls_sign_bit(size) : 0;
  cls_wide top = cls_widen(0);
  CLS_PLAIN_LOOP
  for (int taken = 0; taken < 5 && sum->end > sum->begin; ++taken)  // Five digits have over 60 bits.
    top = cls_with_low_bits(top, CLS_DIGIT_BITS, sum->digits[--sum->end]);
  const int exponent = cls_least_exponent() + sum->end * CLS_DIGIT_BITS;
  top = cls_with_low_bits(top, 1, clamp(cls_highest_digit(sum), -1L, 1L));
  return cls_to_float(cls_from_signed(top, exponent - 1), size, CLS_TO_NEAREST);
}
