// On a CPU, a first launch keeps each test's result as a bit, and counts the set ones of each worker's share.
#include "block/count.cl"
#include "select/sieve.cl"

// Those that a plain launch would have.
CLS_INLINE long cls_workers(CLS_PARAMS) { return cls_busy_groups(max(cls_divide_up(cls_n, CLS_ITEMS), 1L)); }

CLS_INLINE long cls_first_word(long worker, CLS_PARAMS) {
  return cls_even_share((cls_n + 63) / 64, worker, cls_workers(CLS_ARGS));
}

// Fetches `lines` cache lines, a page ahead: the processor's own prefetching stops at the end of each page.
CLS_INLINE void cls_fetch_ahead(global const void* address, int lines) {
  for (int line = 0; line < min(lines, 8); ++line) CLS_FETCH_LINE(address, 4096 + 64 * line);
}

CLS_INLINE int cls_lowest_bit(ulong bits) { return popcount(~bits & (bits - 1)); }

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
  if (cls_is_spare(cls_workers(CLS_ARGS))) return;
  const long worker = get_global_id(0), end = cls_first_word(worker + 1, CLS_ARGS);
  cls_count total = 0;
  for (long word = cls_first_word(worker, CLS_ARGS); word < end; ++word) {
    cls_fetch_ahead(CLS_INPUT + word * 64, sizeof(cls_element));
    total += popcount(masks[word] = cls_test_word(word * 64, CLS_ARGS));
  }
  totals[worker] = total;
}
