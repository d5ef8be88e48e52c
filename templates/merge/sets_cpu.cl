// One work-item's set operation on a part of two runs, with no branch on the keys.
#include "merge/sets.cl"

typedef char cls_sieve;  // It needs no local memory.

// Returns how many keys it keeps. `to` has room for all.
CLS_INLINE long cls_sift_part(local cls_sieve* sieve, cls_runs part, global cls_key* restrict to, CLS_PARAMS) {
  const cls_global_sides keys = part.keys;
  long a = 0, b = 0, kept = 0;
  for (long steps = min(keys.a_count, keys.b_count); steps > 0; steps = min(keys.a_count - a, keys.b_count - b)) {
    do {
      const long only_a = cls_less(keys.a[a], keys.b[b], CLS_ARGS),
                 only_b = cls_less(keys.b[b], keys.a[a], CLS_ARGS) & ~only_a;
      to[kept] = cls_either_key(keys.a + a, keys.b + b, only_b);
      kept += cls_cases >> (only_a * CLS_ONLY_IN_A + only_b * CLS_ONLY_IN_B) & 1;
      a += 1 - only_b;
      b += 1 - only_a;
    } while (--steps > 0);
  }
  if (cls_cases >> CLS_ONLY_IN_A & 1) {
    while (a < keys.a_count) to[kept++] = keys.a[a++];
  }
  if (cls_cases >> CLS_ONLY_IN_B & 1) {
    while (b < keys.b_count) to[kept++] = keys.b[b++];
  }
  return kept;
}
