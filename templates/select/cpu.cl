// Select on a CPU, in a second launch over the sieve's shares. It goes from one set bit to the next, which mispredicts
// one branch in 64 elements, not every other one.
#include "select/common.cl"
#include "select/sieve_cpu.cl"

CLS_INLINE void cls_move_marked(global cls_element* out, long first, ulong bits, CLS_PARAMS) {
  const int count = popcount(bits);  // Known early, so the loop's end is a cheap misprediction.
#pragma unroll 4
  for (int k = 0; k < count; ++k, bits &= bits - 1) {
    out[k] = cls_element_at(first + cls_lowest_bit(bits), CLS_ARGS);
  }
}

CLS_KERNEL(1) void CLS_NAME(move)(global const ulong* masks, global const cls_count* totals, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (cls_is_spare(cls_workers(CLS_ARGS))) return;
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
  if (worker + 1 == cls_workers(CLS_ARGS)) cls_write_count(kept, CLS_ARGS);
}
