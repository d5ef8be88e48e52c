// A sum whose parts several work-items have is *posted* to words in global memory, which begin as zeros: its digits,
// and then its facts. A word has room for the digits of 2^15 parts.
#include "exact/own.cl"

#define CLS_WORDS (CLS_DIGITS + 1)

CLS_INLINE void cls_post_sum(global int* words, cls_own_sum* sum) {
  cls_own_carry(sum);
  CLS_PLAIN_LOOP
  for (int digit = sum->begin; digit < sum->end; ++digit) {
    if (sum->digits[digit] != 0) atomic_add(words + digit, (int)sum->digits[digit]);
  }
  atomic_or(words + CLS_DIGITS, (int)sum->facts);
}

// The total of that many posted sums, which lie end to end.
CLS_INLINE CLS_RESULT cls_round_posted(global const int* words, long count) {
  cls_own_sum sum;
  cls_own_clear(&sum);
  for (; count > 0; --count, words += CLS_WORDS) {
    CLS_PLAIN_LOOP
    for (int digit = 0; digit < CLS_DIGITS; ++digit) cls_own_add_digit(&sum, digit, words[digit]);
    sum.facts |= words[CLS_DIGITS];
  }
  return cls_rounded(&sum);
}
