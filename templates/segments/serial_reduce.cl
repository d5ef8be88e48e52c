// Reduction by segments, with a work-item for each share. A long segment gets CLS_ACCUMULATORS (a power of two)
// independent totals, which is what lets a float sum vectorise.
#include "segments/restart.cl"
#include "segments/serial.cl"

#define CLS_ELEMENT(ahead) cls_element(cls_further(first, ahead), CLS_ONLY_VISIT, CLS_ARGS)

// `size` is a positive multiple of CLS_ACCUMULATORS.
CLS_INLINE cls_value cls_reduce_in_lanes(cls_place first, long size, CLS_PARAMS) {
  cls_value totals[CLS_ACCUMULATORS];
  CLS_LOOP_HINT(vectorize_width(CLS_ACCUMULATORS))
  for (int lane = 0; lane < CLS_ACCUMULATORS; ++lane) totals[lane] = CLS_ELEMENT(lane);
  for (long done = CLS_ACCUMULATORS; done < size; done += CLS_ACCUMULATORS) {
    CLS_LOOP_HINT(vectorize_width(CLS_ACCUMULATORS))
    for (int lane = 0; lane < CLS_ACCUMULATORS; ++lane)
      totals[lane] = cls_join(totals[lane], CLS_ELEMENT(done + lane), CLS_ARGS);
  }
#pragma unroll
  for (int lane = CLS_ACCUMULATORS - 1; lane > 0; --lane) {  // Each half onto the half below it.
    const int below = lane - (1 << (31 - clz(lane)));
    totals[below] = cls_join(totals[below], totals[lane], CLS_ARGS);
  }
  return totals[0];
}

// Each tile is folded apart, so that a float sum stalls later.
CLS_INLINE cls_value cls_reduce_part(cls_place first, long size, CLS_PARAMS) {
  cls_value total = cls_neutral(CLS_ARGS);
  long done = 0;
  while (size - done >= CLS_ACCUMULATORS) {
    const long some = min((size - done) / CLS_ACCUMULATORS * CLS_ACCUMULATORS, (long)CLS_TILE);
    total = cls_run_combine(total, cls_reduce_in_lanes(cls_further(first, done), some, CLS_ARGS), done == 0, CLS_ARGS);
    done += some;
  }
  if (cls_rounds && done == 0 && size > 0) total = CLS_ELEMENT(done++);
  CLS_LOOP_HINT(vectorize(disable) unroll(disable))
  for (; done < size; ++done) total = cls_join(total, CLS_ELEMENT(done), CLS_ARGS);
  return total;
}

CLS_KERNEL(1)
void CLS_NAME(segments)(global cls_value* out, long out_offset, global cls_value* tails, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const cls_share share = cls_own_share(CLS_ARGS);
  CLS_FOR_SEGMENTS(segment, share) {
    const cls_part part = cls_own_part(share, segment, CLS_ARGS);
    *(segment == share.to.segment ? tails + cls_group() : out + out_offset + segment) =
        cls_reduce_part(part.first, part.size, CLS_ARGS);
  }
  CLS_LEAVE();
}
