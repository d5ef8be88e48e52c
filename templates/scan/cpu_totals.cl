// The tiles' totals, for a part of a longer scan.
#include "scan/cpu.cl"

// Those of all shares, or of all but the last, which only a later part would need.
CLS_KERNEL(1) void CLS_NAME(totals)(global cls_partial* totals, long spares_last_share, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long worker = get_global_id(0), workers = get_global_size(0);
  const long tiles = cls_first_tile(workers - spares_last_share, 0, CLS_ARGS);
  const long end = cls_even_share(tiles, worker + 1, workers);
  const cls_value neutral = cls_neutral(CLS_ARGS);
  for (long tile = cls_even_share(tiles, worker, workers); tile < end; ++tile) {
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
