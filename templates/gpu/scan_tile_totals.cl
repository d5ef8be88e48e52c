// Scan in three launches, in which no group waits for another: the tiles' totals, a scan of those, then the tiles.

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(totals)(global cls_partial* totals, CLS_KERNEL_PARAMS) {
  local cls_tile tile;
  if (cls_n < 0) return;
  const long base = (long)get_group_id(0) * CLS_TILE;
  cls_load_tile(&tile, base, CLS_FIRST_VISIT, CLS_ARGS);
  cls_scan_tile(&tile, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) totals[get_group_id(0)] = cls_up_to(&tile, cls_filled(base, cls_n) - 1);
  CLS_RECONVERGE();
}

// One group turns each tile's total into its last item.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(spine)(global cls_partial* totals, CLS_KERNEL_PARAMS) {
  local cls_tile tile;
  if (cls_n < 0) return;
  const long count = (cls_n + CLS_TILE - 1) / CLS_TILE;
  const int lane = get_local_id(0);
  cls_value carry = cls_neutral(CLS_ARGS);
  for (long base = 0; base < count; base += CLS_TILE) {
    const int filled = cls_filled(base, count);
    cls_bits starts = 0;
#pragma unroll 8
    for (int row = 0; row < CLS_ITEMS; ++row) {
      const int slot = row * CLS_GROUP_SIZE + lane;
      cls_place(&tile, row, slot < filled ? totals[base + slot] : cls_empty(CLS_ARGS), &starts);
    }
    cls_finish_placing(&tile, starts);
    cls_scan_tile(&tile, CLS_ARGS);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int slot = lane; slot < filled; slot += CLS_GROUP_SIZE) {
      totals[base + slot].value = cls_extend(carry, cls_up_to(&tile, slot), CLS_ARGS);
    }
    carry = cls_extend(carry, cls_up_to(&tile, filled - 1), CLS_ARGS);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// A single tile is scanned by this launch alone, without `totals`.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(tiles)(global const cls_partial* totals, CLS_KERNEL_PARAMS) {
  local cls_tile tile;
  if (cls_n < 0) return;
  const long index = get_group_id(0), count = get_num_groups(0), base = index * CLS_TILE;
  cls_carries carries;
  carries.before = index > 0 ? totals[index - 1].value : cls_neutral(CLS_ARGS);
  cls_load_tile(&tile, base, count > 1 ? CLS_SECOND_VISIT : CLS_ONLY_VISIT, CLS_ARGS);
  cls_scan_tile(&tile, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  carries.after = count > 1 ? totals[index].value : cls_extend(carries.before, cls_up_to(&tile, cls_n - 1), CLS_ARGS);
  carries.last = count > 1 ? totals[count - 1].value : carries.after;
  cls_emit_tile(&tile, base, carries, CLS_ARGS);
  CLS_RECONVERGE();
}
