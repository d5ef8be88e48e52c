// The total of every tile, for a part of a longer scan.
#include "scan/cpu.cl"

CLS_KERNEL(1) void CLS_NAME(totals)(global cls_partial* totals, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long worker = get_global_id(0), end = cls_first_tile(worker + 1, 0, CLS_ARGS);
  const cls_value neutral = cls_neutral(CLS_ARGS);
  for (long tile = cls_first_tile(worker, 0, CLS_ARGS); tile < end; ++tile) {
    totals[tile] = cls_visit_tile(tile, neutral, CLS_FIRST_VISIT, neutral, CLS_ARGS);
  }
}

// Puts the total of all `count` tiles after theirs.
CLS_KERNEL(1) void CLS_NAME(whole)(global cls_partial* totals, long count, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  cls_partial whole = totals[0];
  for (long tile = 1; tile < count; ++tile) whole = cls_join(whole, totals[tile], CLS_ARGS);
  totals[count] = whole;
}
