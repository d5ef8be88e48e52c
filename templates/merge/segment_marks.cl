// The map by segments that fills the tables of sort_runs.cl: CLS_JOINS, which is zero before, and CLS_SPANS.
#include "block/segments.cl"

CLS_INLINE void cls_apply(long segment, long j, long i, CLS_PARAMS) {
  if (j == 0) return;
  CLS_JOINS[i] = 1;
  if (i % CLS_SPAN_SPACING == 0)
    CLS_SPANS[i / CLS_SPAN_SPACING] = (long2)(i - j, cls_bounds_of(segment, cls_n, CLS_ARGS).end);
}
