// Scan by segments, with a work-item for each share. It has the two launches of scan.cl.
#include "segments/restart.cl"
#include "segments/serial.cl"

// Folds four elements apart from the total, so that an addition seldom waits for the one before.
CLS_INLINE cls_value cls_reduce_tail(cls_part part, CLS_PARAMS) {
  cls_value total = cls_element(part.first, CLS_FIRST_VISIT, CLS_ARGS);
  for (long k = 1; k < part.size; k += 4) {
    cls_value strip = cls_element(cls_further(part.first, k), CLS_FIRST_VISIT, CLS_ARGS);
#pragma unroll
    for (int ahead = 1; ahead < 4; ++ahead) {
      if (k + ahead >= part.size) continue;
      strip = cls_join(strip, cls_element(cls_further(part.first, k + ahead), CLS_FIRST_VISIT, CLS_ARGS), CLS_ARGS);
    }
    total = cls_join(total, strip, CLS_ARGS);
  }
  return total;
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
