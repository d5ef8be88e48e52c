// Scan by segments, with a work-item for each share. It has the two launches of scan.cl.
#include "block/fetch_cpu.cl"
#include "segments/restart.cl"
#include "segments/serial.cl"

// A *strip* of elements is folded apart from what precedes it, so that an operation seldom waits for the one before.
// The debug scan has none, nor have values too wide for the reduction's accumulators.
#define CLS_STRIP 8
#define CLS_HAS_STRIPS (CLS_ACCUMULATORS > 1)

// Gives the fold up to each element of the strip.
CLS_INLINE void cls_fold_strip(cls_value* folds, cls_place first, cls_visit visit, CLS_PARAMS) {
  if (!CLS_STAGED || visit != CLS_SECOND_VISIT) cls_fetch_streams(first.i, CLS_STRIP, CLS_ARGS);
  folds[0] = cls_element(first, visit, CLS_ARGS);
#pragma unroll
  for (int k = 1; k < CLS_STRIP; ++k)
    folds[k] = cls_join(folds[k - 1], cls_element(cls_further(first, k), visit, CLS_ARGS), CLS_ARGS);
}

CLS_INLINE cls_value cls_reduce_tail(cls_part part, CLS_PARAMS) {
  cls_value total = cls_element(part.first, CLS_FIRST_VISIT, CLS_ARGS);
  long k = 1;
  for (; CLS_HAS_STRIPS && k + CLS_STRIP <= part.size; k += CLS_STRIP) {
    cls_value folds[CLS_STRIP];
    cls_fold_strip(folds, cls_further(part.first, k), CLS_FIRST_VISIT, CLS_ARGS);
    total = cls_join(total, folds[CLS_STRIP - 1], CLS_ARGS);
  }
  CLS_LOOP_HINT(unroll(disable))
  for (; k < part.size; ++k)
    total = cls_join(total, cls_element(cls_further(part.first, k), CLS_FIRST_VISIT, CLS_ARGS), CLS_ARGS);
  return total;
}

// Returns the strip's last item.
CLS_INLINE cls_value cls_scan_strip(cls_place first, cls_value before, cls_visit visit, CLS_PARAMS) {
  cls_value folds[CLS_STRIP], item = before;
  cls_fold_strip(folds, first, visit, CLS_ARGS);
#pragma unroll
  for (int k = 0; k < CLS_STRIP; ++k) {
    const cls_value previous = item;
    item = cls_join(before, folds[k], CLS_ARGS);
    cls_emit(cls_further(first, k), item, previous, CLS_ARGS);
  }
  return item;
}

// `after` has the item after this share, and before that the one before it. A tail's last item is taken from there,
// since the next share continues from those very bits.
CLS_INLINE void cls_scan_part(cls_part part, bool is_tail, global const cls_value* after, CLS_PARAMS) {
  const cls_visit visit = is_tail ? CLS_SECOND_VISIT : CLS_ONLY_VISIT;
  const long computed = part.size - is_tail;
  cls_value item = part.first.j > 0 ? after[-1] : cls_neutral(CLS_ARGS);
  long k = 0;
  if (cls_rounds && part.first.j == 0 && computed > 0) {
    item = cls_element(part.first, visit, CLS_ARGS);
    cls_emit(part.first, item, item, CLS_ARGS);
    ++k;
  }
  for (; CLS_HAS_STRIPS && cls_rounds && k + CLS_STRIP <= computed; k += CLS_STRIP)
    item = cls_scan_strip(cls_further(part.first, k), item, visit, CLS_ARGS);
  for (; k < computed; ++k) {
    const cls_place place = cls_further(part.first, k);
    const cls_value previous = item;
    item = cls_join(previous, cls_element(place, visit, CLS_ARGS), CLS_ARGS);
    cls_emit(place, item, previous, CLS_ARGS);
  }
  if (is_tail) cls_emit(cls_further(part.first, computed), *after, item, CLS_ARGS);
}

CLS_KERNEL(1) void CLS_NAME(segments)(global cls_value* carries, long finds_tails, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const cls_share share = cls_own_share(CLS_ARGS);
  global cls_value* after = carries + cls_group();
  if (!finds_tails) {
    cls_stage_neutral(CLS_ARGS);
    CLS_FOR_SEGMENTS(segment, share)
    cls_scan_part(cls_own_part(share, segment, CLS_ARGS), segment == share.to.segment, after, CLS_ARGS);
  } else if (share.to.j > 0) {
    *after = cls_reduce_tail(cls_own_part(share, share.to.segment, CLS_ARGS), CLS_ARGS);
  }
  CLS_LEAVE();
}
