// What both ways of finding cuts need. No local memory, and no barrier.
#include "block/cuts.cl"

CLS_INLINE long cls_work_of(long segment, CLS_PARAMS) {
  const cls_bounds bounds = cls_bounds_of(segment, cls_n, CLS_ARGS);
  return max(bounds.end - bounds.begin, 1L);
}

// The last of the ascending `table[low, high)` that is at most `work`, which the first is.
#define CLS_FIND_LAST(table, low, high, work)         \
  for (long end = (high); end - (low) > 1;) {         \
    const long middle = ((low) + end) / 2;            \
    const bool is_within = (table)[middle] <= (work); \
    low = is_within ? middle : (low);                 \
    end = is_within ? end : middle;                   \
  }

// The cut that comes `work` after the start of a segment.
CLS_INLINE cls_cut cls_cut_within(long segment, long work, CLS_PARAMS) {
  cls_cut cut = {segment, work};
  // Not unrolled: after a long launch has emptied the cache, fetching this kernel's code takes longer than running it.
#pragma unroll 1
  for (long own = cls_work_of(cut.segment, CLS_ARGS); cut.j >= own; own = cls_work_of(++cut.segment, CLS_ARGS))
    cut.j -= own;
  return cut;
}
