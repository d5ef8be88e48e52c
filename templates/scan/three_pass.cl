// Scan in three launches, in which no group waits for another: the two of scan/totals.cl, then this.
#include "scan/totals.cl"

CLS_INLINE cls_value cls_item_after(global const cls_partial* totals, long tile, CLS_PARAMS) {
#if CLS_IS_PART  // The totals are older than the item that the part goes on from.
  if (cls_part > 0) return cls_extend(cls_initial(CLS_ARGS), totals[tile], CLS_ARGS);
#endif
  return totals[tile].value;
}

CLS_INLINE void cls_finish_tile(local cls_scan_storage* tile, global const cls_partial* totals, long index, long count,
                                CLS_PARAMS) {
  const long base = index * CLS_TILE;
  cls_carries carries;
  carries.before = index > 0 ? cls_item_after(totals, index - 1, CLS_ARGS) : cls_initial(CLS_ARGS);
  cls_load_tile(tile, base, count > 1 ? CLS_SECOND_VISIT : CLS_ONLY_VISIT, CLS_ARGS);
  cls_scan_tile(tile, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  carries.after =
      count > 1 ? cls_item_after(totals, index, CLS_ARGS)
                : cls_extend_if(cls_is_preceded(0, CLS_ARGS), carries.before, cls_up_to(tile, cls_n - 1), CLS_ARGS);
  carries.last = count > 1 ? cls_item_after(totals, count - 1, CLS_ARGS) : carries.after;
  cls_emit_tile(tile, base, carries, CLS_ARGS);
}

// A single tile is scanned by this launch alone, without `totals`.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(tiles)(global const cls_partial* totals, CLS_KERNEL_PARAMS) {
  local cls_scan_storage tile;
  CLS_ENTER();
  const long tiles = cls_launch_tiles(cls_n);
  if (cls_is_spare(tiles)) return;
  CLS_FOR_OWN_TILES(index, tiles) {
    cls_finish_tile(&tile, totals, index, tiles, CLS_ARGS);
    CLS_RECONVERGE();
  }
  CLS_LEAVE();
}
