// Select on a CPU, in two launches over the same shares. The first keeps each test's result as a bit. The second goes
// from one set bit to the next, which mispredicts one branch in 64 elements, not every other one.
#include "block/count.cl"
#include "select/common.cl"

CLS_INLINE long cls_first_word(long worker, CLS_PARAMS) {
  return cls_even_share((cls_n + 63) / 64, worker, get_global_size(0));
}

// Fetches `lines` cache lines, a page ahead: the processor's own prefetching stops at the end of each page.
CLS_INLINE void cls_fetch_ahead(global const void* address, int lines) {
  for (int line = 0; line < min(lines, 8); ++line) CLS_FETCH_LINE(address, 4096 + 64 * line);
}

CLS_INLINE ulong cls_test_word(long first, CLS_PARAMS) {
  ulong bits = 0;
  if (cls_is_plain_stretch(first, 64, CLS_ARGS)) {
    for (int part = 0; part < 64; part += 32) {  // Lanes of 32 bits vectorise twice as wide.
      uint some = 0;
      CLS_LOOP_HINT(vectorize(enable) unroll(disable))
      for (int k = 0; k < 32; ++k) some |= (uint)cls_test(first + part + k, CLS_ARGS) << k;
      bits |= (ulong)some << part;
    }
  } else {
    CLS_LOOP_HINT(vectorize(disable) unroll(disable))
    for (long i = first; i < min(first + 64, cls_n); ++i) bits |= (ulong)cls_keeps(i, CLS_ARGS) << (i - first);
  }
  return bits;
}

CLS_KERNEL(1) void CLS_NAME(test)(global ulong* masks, global cls_count* totals, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long worker = get_global_id(0), end = cls_first_word(worker + 1, CLS_ARGS);
  cls_count total = 0;
  for (long word = cls_first_word(worker, CLS_ARGS); word < end; ++word) {
    cls_fetch_ahead(CLS_INPUT + word * 64, sizeof(cls_element));
    total += popcount(masks[word] = cls_test_word(word * 64, CLS_ARGS));
  }
  totals[worker] = total;
}

CLS_INLINE void cls_move_marked(global cls_element* out, long first, ulong bits, CLS_PARAMS) {
  const int count = popcount(bits);  // Known early, so the loop's end is a cheap misprediction.
#pragma unroll 4
  for (int k = 0; k < count; ++k, bits &= bits - 1) {
    out[k] = cls_element_at(first + popcount(~bits & (bits - 1)), CLS_ARGS);
  }
}

CLS_KERNEL(1) void CLS_NAME(move)(global const ulong* masks, global const cls_count* totals, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long worker = get_global_id(0), end = cls_first_word(worker + 1, CLS_ARGS);
  long kept = 0;
  for (long earlier = 0; earlier < worker; ++earlier) kept += totals[earlier];
  for (long word = cls_first_word(worker, CLS_ARGS); word < end; ++word) {
    const long first = word * 64;
    const ulong bits = masks[word], present = first + 64 <= cls_n ? ~0UL : (1UL << (cls_n - first)) - 1;
    cls_fetch_ahead(CLS_INPUT + first, sizeof(cls_element));
    cls_fetch_ahead(cls_kept + kept, (sizeof(cls_element) + 1) / 2);
    cls_move_marked(cls_kept + kept, first, bits, CLS_ARGS);
    if (CLS_PARTITION) cls_move_marked(cls_rejected + (first - kept), first, present & ~bits, CLS_ARGS);
    kept += popcount(bits);
  }
  if (worker + 1 == (long)get_global_size(0)) cls_write_count(kept, CLS_ARGS);
}
