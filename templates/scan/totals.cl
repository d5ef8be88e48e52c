// The tiles' totals, and a scan of those.
#include "scan/tile.cl"

// Whether the host would have left out these two launches, had it known the count.
#define CLS_NEEDS_NO_TOTALS (CLS_IS_COUNTED && !CLS_IS_PART && cls_n <= CLS_TILE)

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(totals)(global cls_partial* totals, CLS_KERNEL_PARAMS) {
  local cls_scan_storage tile;
  CLS_ENTER();
  if (CLS_NEEDS_NO_TOTALS || cls_is_spare(cls_tiles(cls_n))) return;
  CLS_FOR_OWN_TILES(index, cls_tiles(cls_n)) {
    cls_load_tile(&tile, index * CLS_TILE, CLS_FIRST_VISIT, CLS_ARGS);
    cls_scan_tile(&tile, CLS_ARGS);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) totals[index] = cls_up_to(&tile, cls_filled(index * CLS_TILE, cls_n) - 1);
    CLS_RECONVERGE();
  }
  CLS_LEAVE();
}

#if CLS_CHAINS_TOTALS
// As cls_scan_tile, but from left to right and on from `carry`: the grouping of look-back, and so its bits.
CLS_INLINE void cls_chain_tile(local cls_scan_storage* tile, int filled, bool is_preceded, cls_value carry,
                               CLS_PARAMS) {
  if (get_local_id(0) != 0) return;
  carry = cls_extend_if(is_preceded, carry, cls_make_partial(tile->values[0], cls_starts_from(tile, 0) & 1), CLS_ARGS);
  tile->values[0] = carry;
#pragma unroll 32
  for (int slot = 1; slot < filled; ++slot)
    tile->values[slot] = carry = cls_combine(carry, tile->values[slot], cls_starts_from(tile, slot) & 1, CLS_ARGS);
}
#endif

// One group turns each tile's total into its last item.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(spine)(global cls_partial* totals, CLS_KERNEL_PARAMS) {
  local cls_scan_storage tile;
  CLS_ENTER();
  if (CLS_NEEDS_NO_TOTALS) return;
  const long count = cls_tiles(cls_n);
  const int id = get_local_id(0);
  cls_partial carry = cls_empty(CLS_ARGS);
  for (long base = 0; base < count; base += CLS_TILE) {
    const int filled = cls_filled(base, count);
    uint starts = 0;
#pragma unroll 8
    for (int row = 0; row < CLS_ITEMS; ++row) {
      const int slot = row * CLS_GROUP_SIZE + id;
      cls_place(&tile, row, slot < filled ? totals[base + slot] : cls_empty(CLS_ARGS), &starts);
    }
    cls_finish_placing(&tile, starts);
#if CLS_CHAINS_TOTALS
    cls_chain_tile(&tile, filled, base > 0, carry.value, CLS_ARGS);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int slot = id; slot < filled; slot += CLS_GROUP_SIZE) totals[base + slot].value = tile.values[slot];
    carry.value = tile.values[filled - 1];
#else
    cls_scan_tile(&tile, CLS_ARGS);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int slot = id; slot < filled; slot += CLS_GROUP_SIZE) {
      totals[base + slot] = cls_join_if(base > 0, carry, cls_up_to(&tile, slot), CLS_ARGS);
    }
    carry = cls_join_if(base > 0, carry, cls_up_to(&tile, filled - 1), CLS_ARGS);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  CLS_LEAVE();
}
