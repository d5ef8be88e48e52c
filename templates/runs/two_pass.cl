// Runs in two launches over the same shares, in which no group waits for another. The first keeps each test's result
// as a bit, and leaves the result of each share.
#include "runs/tile.cl"

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(test)(global uint* masks, global cls_run_value* shares, CLS_KERNEL_PARAMS) {
  local cls_run_storage tile;
  CLS_ENTER();
  if (cls_is_spare(cls_run_tiles(CLS_ARGS))) return;
  const long group = cls_group(), begin = cls_tiles_share(cls_n + 1, group),
             end = cls_tiles_share(cls_n + 1, group + 1);
  cls_run_value share = cls_run_neutral(CLS_ARGS);
  long base = begin;
  do {
    cls_element unused[CLS_ITEMS];
    cls_read_values(&tile, base, CLS_ARGS);
    cls_scan_runs(&tile, masks[base / CLS_ITEMS + get_local_id(0)] = cls_read_keys(unused, base, true, CLS_ARGS),
                  CLS_ARGS);
    const cls_run_value own = cls_tile_runs(&tile, CLS_ARGS);
    share = base > begin ? cls_run_combine(share, own, false, CLS_ARGS) : own;
    base += CLS_TILE;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (base < end);
  if (get_local_id(0) == 0) shares[group] = share;
  CLS_RECONVERGE();
  CLS_LEAVE();
}

// Each work-item folds some consecutive ones.
CLS_INLINE cls_run_value cls_fold_shares(local cls_run_group_storage partials, global const cls_run_value* shares,
                                         int count, CLS_PARAMS) {
  const int each = count / CLS_GROUP_SIZE + 1, first = get_local_id(0) * each;
  cls_run_value own = cls_run_neutral(CLS_ARGS);
  for (int k = 0; k < each; ++k) {
    if (first + k < count) own = k > 0 ? cls_run_combine(own, shares[first + k], false, CLS_ARGS) : shares[first];
  }
  cls_run_scan_sub_groups(partials, cls_run_make_partial(own, false), CLS_ARGS);
  return cls_run_before(partials, (count + each - 1) / each, CLS_ARGS).value;
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(move)(global const uint* masks, global const cls_run_value* shares, CLS_KERNEL_PARAMS) {
  local cls_run_storage tile;
  CLS_ENTER();
  if (cls_is_spare(cls_run_tiles(CLS_ARGS))) return;
  const long group = cls_group(), end = cls_tiles_share(cls_n + 1, group + 1);
  cls_run_value carry = cls_fold_shares(tile.partials, shares, group, CLS_ARGS);
  long base = cls_tiles_share(cls_n + 1, group);
  do {
    cls_element keys[CLS_ITEMS];
    cls_read_values(&tile, base, CLS_ARGS);
    cls_read_keys(keys, base, false, CLS_ARGS);
    const uint rows = masks[base / CLS_ITEMS + get_local_id(0)];
    const cls_run_value before = cls_scan_runs(&tile, rows, CLS_ARGS), own = cls_tile_runs(&tile, CLS_ARGS);
    barrier(CLK_LOCAL_MEM_FENCE);
    cls_write_runs(&tile, keys, rows, base, carry, before, CLS_ARGS);
    carry = cls_run_combine(carry, own, false, CLS_ARGS);
    base += CLS_TILE;
    CLS_RECONVERGE();
  } while (base < end);
  CLS_LEAVE();
}
