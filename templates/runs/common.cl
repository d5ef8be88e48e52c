// What all kernels for runs share. They follow the sieve of `unique`, whose kept elements are the runs' *starts*.
// CLS_PARAMS ends with the results: cls_kept, cls_ends and cls_out_counts. With CLS_REDUCES, the prelude supplies
// CLS_VALUES and an operator with the prefix cls, and cls_ends gets each run's total. Otherwise it gets the starts.
#include "block/count.cl"

// What is known of a stretch of indices: how many starts it has, and the total from the last of those on. Its padding
// is spelt out, or compilers would copy it through memory.
typedef struct {
  cls_count starts;
#ifdef CLS_GAP
  CLS_GAP gap;
#endif
#if CLS_REDUCES
  cls_value total;
#endif
#ifdef CLS_TAIL
  CLS_TAIL tail;
#endif
} cls_run_value;

#define cls_run_rounds CLS_REDUCES  // So no result has the neutral as an operand.
#define cls_run_is_segmented 0

CLS_INLINE cls_run_value cls_run_neutral(CLS_PARAMS) {
  cls_run_value none = {0};
#if CLS_REDUCES
  none.total = cls_neutral(CLS_ARGS);
#endif
  return none;
}

CLS_INLINE cls_run_value cls_run_combine(cls_run_value a, cls_run_value b, bool unused, CLS_PARAMS) {
#if CLS_REDUCES
  if (b.starts == 0) b.total = cls_combine(a.total, b.total, CLS_ARGS);
#endif
  b.starts += a.starts;
  return b;
}

// The second count is that of the starts, which end with cls_n.
CLS_INLINE void cls_finish_runs(long runs, CLS_PARAMS) {
  cls_out_counts[0] = runs;
#if !CLS_REDUCES
  cls_out_counts[1] = runs + 1;
  cls_ends[runs] = cls_n;
#endif
}
