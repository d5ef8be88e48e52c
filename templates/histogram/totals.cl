// On a GPU, a cell's *total* is an integer of CLS_WORDS words. Atomic additions then give the same bits in any order.
// Floats are added in fixed point. A first launch finds each cell's *scale*: the largest exponent field among its
// weights. The total's unit is CLS_GUARD_BITS below the last place of that largest weight.
#include "base/exact.cl"
#include "histogram/common.cl"

#define CLS_GUARD_BITS 32
#define CLS_LANE_SIZE ((int)sizeof(cls_lane))
// In a cell that has an infinity or a NaN, the total counts those: the positive ones from bit 0, the negative ones from
// this bit, and a NaN as both.
#define CLS_NEGATIVE_INFINITIES 48

typedef enum { CLS_SUMS, CLS_SCALES } cls_goal;

typedef union {
  CLS_LANE_BITS bits;
  cls_lane number;
} cls_lane_bits;

CLS_INLINE int cls_words_for(cls_goal goal) { return goal == CLS_SCALES ? 1 : CLS_WORDS; }

CLS_INLINE cls_wide cls_join_totals(cls_goal goal, cls_wide a, cls_wide b) {
  return goal == CLS_SCALES ? cls_widen(max((uint)a.low, (uint)b.low)) : cls_wide_sum(a, b);
}

CLS_INLINE uint cls_word_of(cls_wide total, int word) { return (word < 2 ? total.low : total.high) >> word % 2 * 32; }

// Declares a total, from words that lie `stride` apart.
#define CLS_READ_TOTAL(total, goal, words, stride)                                 \
  cls_wide total = cls_widen(0);                                                   \
  _Pragma("unroll") for (int word = 0; word < cls_words_for(goal); ++word) total = \
      cls_wide_sum(total, cls_shifted(cls_widen((words)[word * (stride)]), 32 * word))

// Joins a total to such words, in either memory. Each addition sees whether it has wrapped its word, and carries that.
#define CLS_DEPOSIT(goal, words, stride, total)                                                      \
  if (goal == CLS_SCALES) {                                                                          \
    if ((uint)(total).low != 0) atomic_max(words, (uint)(total).low);                                \
  } else {                                                                                           \
    uint carry = 0;                                                                                  \
    _Pragma("unroll") for (int word = 0; word < CLS_WORDS; ++word) {                                 \
      const uint addend = cls_word_of(total, word) + carry;                                          \
      carry = addend == 0 ? carry : atomic_add((words) + word * (stride), addend) + addend < addend; \
    }                                                                                                \
  }

CLS_INLINE cls_wide cls_to_total(cls_goal goal, cls_lane weight, global const uint* scale) {
#if CLS_SUMS_FLOATS
  const ulong bits = (cls_lane_bits){.number = weight}.bits;
  const int field = cls_exponent_field(bits, CLS_LANE_SIZE), special = cls_exponent_field(~0UL, CLS_LANE_SIZE);
  if (goal == CLS_SCALES) return cls_widen(field);
  const cls_exact exact = cls_from_float(bits, CLS_LANE_SIZE);
  const int largest = *scale;
  if (largest == special) {
    const bool is_nan = cls_is_nan(bits, CLS_LANE_SIZE);
    const ulong marks = (is_nan || !exact.is_negative) | (ulong)(is_nan || exact.is_negative)
                                                             << CLS_NEGATIVE_INFINITIES;
    return cls_widen(field == special ? marks : 0);
  }
  const uint below = cls_last_place(largest, CLS_LANE_SIZE) - exact.exponent;
  const cls_wide guarded = cls_shifted(exact.magnitude, CLS_GUARD_BITS);
  const cls_wide units = CLS_LANE_SIZE == 4 ? cls_widen(guarded.low >> min(below, 63u)) : cls_shifted(guarded, -below);
  return cls_negated_if(exact.is_negative, units);
#else
  return cls_widen(weight);
#endif
}

CLS_INLINE cls_lane cls_from_total(cls_wide total, global const uint* scale) {
#if CLS_SUMS_FLOATS
  if (*scale == cls_exponent_field(~0UL, CLS_LANE_SIZE)) {
    const bool has_negative = !cls_is_zero(cls_shifted(total, -CLS_NEGATIVE_INFINITIES));
    const bool has_positive = total.low << (64 - CLS_NEGATIVE_INFINITIES) != 0;
    return !has_negative ? INFINITY : has_positive ? NAN : -INFINITY;
  }
  const int spare = 128 - 32 * CLS_WORDS;
  const cls_exact sum =
      cls_from_signed(cls_shifted(total, spare), cls_last_place(*scale, CLS_LANE_SIZE) - CLS_GUARD_BITS - spare);
  return (cls_lane_bits){.bits = cls_to_float(sum, CLS_LANE_SIZE, CLS_TO_NEAREST)}.number;
#else
  return total.low;
#endif
}

// `offset` is in words.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(clear)(global uint* totals, long offset, global uint* scales, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  CLS_FOR_OWN_SHARE(cell, cls_cells(CLS_ARGS)) {
    for (int word = 0; word < CLS_WORDS; ++word) totals[offset + cell * CLS_WORDS + word] = 0;
    if (CLS_SUMS_FLOATS) scales[cell] = 0;
  }
  CLS_LEAVE();
}

// For totals that are not the result as they stand.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(finish)(global uchar* out, long offset, long accumulates, global const uint* totals,
                      global const uint* scales, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  CLS_FOR_OWN_SHARE(cell, cls_cells(CLS_ARGS)) {
    CLS_READ_TOTAL(total, CLS_SUMS, totals + cell * CLS_WORDS, 1);
    cls_write_cell(out, offset, cell, cls_from_total(total, scales + cell), accumulates);
  }
  CLS_LEAVE();
}
