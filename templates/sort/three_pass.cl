// A radix pass in three launches, in which no group waits for another: count each share's digits, scan the counts,
// and move each share a tile at a time. `table` has a row of CLS_BINS for each share, then one for the bins' totals.
#include "sort/tile.cl"

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(count)(global cls_count* table, long pass, CLS_KERNEL_PARAMS) {
  local uint counts[CLS_BINS];
  CLS_ENTER();
  cls_count_share(counts, cls_route_of(pass, cls_all_passes(CLS_ARGS), CLS_ARGS).keys_from, pass, 1, CLS_ARGS);
  if (cls_owns_bin()) table[cls_group() * CLS_BINS + get_local_id(0)] = counts[get_local_id(0)];
  CLS_RECONVERGE();
  CLS_LEAVE();
}

// A group for each bin.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(scan)(global cls_count* table, long shares, CLS_KERNEL_PARAMS) {
  local cls_count_group_storage partials;
  CLS_ENTER();
  cls_scan_column(table + cls_group(), shares, partials, CLS_ARGS);
  CLS_LEAVE();
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(move)(global const cls_count* table, long pass, CLS_KERNEL_PARAMS) {
  local cls_sort_storage tile;
  CLS_ENTER();
  const long bin = get_local_id(0), group = cls_group(), end = cls_tiles_share(cls_n, group + 1);
  const cls_route route = cls_route_of(pass, cls_all_passes(CLS_ARGS), CLS_ARGS);
  const cls_count total = cls_owns_bin() ? table[cls_groups() * CLS_BINS + bin] : 0;
  cls_count next =
      cls_count_scan_group(tile.partials, total, CLS_ARGS) + (cls_owns_bin() ? table[group * CLS_BINS + bin] : 0);

  for (long base = cls_tiles_share(cls_n, group); base < end; base += CLS_TILE)
    next += cls_move_tile(&tile, route, base, next, pass, CLS_ARGS);
  CLS_LEAVE();
}
