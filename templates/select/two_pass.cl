// Select in two launches over the same shares, in which no group waits for another. The first keeps each test's
// result as a bit.
#include "select/tile.cl"

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(test)(global uint* masks, global cls_count* totals, CLS_KERNEL_PARAMS) {
  local cls_count_group_storage partials;
  CLS_ENTER();
  if (cls_is_spare(cls_tiles(cls_n))) return;
  const long group = cls_group(), end = cls_tiles_share(cls_n, group + 1);
  cls_count kept = 0;
  for (long base = cls_tiles_share(cls_n, group); base < end; base += CLS_TILE) {
    cls_element unused[CLS_ITEMS];
    kept += popcount(masks[base / CLS_ITEMS + get_local_id(0)] = cls_read_rows(unused, base, true, CLS_ARGS));
  }
  kept += cls_count_scan_group(partials, kept, CLS_ARGS);
  if (get_local_id(0) == CLS_GROUP_SIZE - 1) totals[group] = kept;
  CLS_RECONVERGE();
  CLS_LEAVE();
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(move)(global const uint* masks, global const cls_count* totals, CLS_KERNEL_PARAMS) {
  local cls_select_storage tile;
  CLS_ENTER();
  cls_finish_if_empty(CLS_ARGS);
  if (cls_is_spare(cls_tiles(cls_n))) return;
  const long group = cls_group(), end = cls_tiles_share(cls_n, group + 1);
  cls_count before = 0;
  for (long earlier = get_local_id(0); earlier < group; earlier += CLS_GROUP_SIZE) before += totals[earlier];
  cls_count_scan_group(tile.ranks.partials, before, CLS_ARGS);
  before = cls_count_group_total(tile.ranks.partials, CLS_ARGS);

  for (long base = cls_tiles_share(cls_n, group); base < end; base += CLS_TILE) {
    cls_element elements[CLS_ITEMS];
    cls_read_rows(elements, base, false, CLS_ARGS);
    const uint kept = cls_count_flags(&tile.ranks, masks[base / CLS_ITEMS + get_local_id(0)], CLS_ARGS);
    cls_pack_tile(&tile, elements, kept);
    barrier(CLK_LOCAL_MEM_FENCE);
    cls_write_tile(&tile, base, before, kept, CLS_ARGS);
    before += kept;
    CLS_RECONVERGE();
  }
  CLS_LEAVE();
}
