// A merge sort's first launch on a GPU. Each work-item sorts its slots in registers, and the group merges those runs.
#include "merge/sort_runs.cl"
#include "merge/tile_gpu.cl"

// A stable sort by exchanges of neighbours. Bit `row` of `joins` lets that row change places with the one before.
CLS_INLINE void cls_sort_rows(cls_key* rows, ushort* origins, cls_rows joins, CLS_PARAMS) {
#pragma unroll 1
  for (int round = 0; round < CLS_ITEMS; round += 2) {
    CLS_FOR_ROWS(step) {
      const int row =
          step < CLS_ITEMS / 2 ? 2 * step + 1 : 2 * (step - CLS_ITEMS / 2) + 2;  // Odd ones, then even ones.
      if (row >= CLS_ITEMS) continue;
      const cls_key earlier = rows[row - 1], later = rows[row];
      const ushort earlier_origin = origins[row - 1], later_origin = origins[row];
      const bool swaps = (joins >> row & 1) && cls_less(later, earlier, CLS_ARGS);
      rows[row - 1] = swaps ? later : earlier, origins[row - 1] = swaps ? later_origin : earlier_origin;
      rows[row] = swaps ? earlier : later, origins[row] = swaps ? earlier_origin : later_origin;
    }
  }
}

CLS_INLINE void cls_sort_own_slots(local cls_tile_storage* tile, long base, int filled, CLS_PARAMS) {
  const int own = get_local_id(0) * CLS_ITEMS;
  cls_key rows[CLS_ITEMS];
  ushort origins[CLS_ITEMS];
  cls_rows joins = 0;
  CLS_FOR_ROWS(row) {
    rows[row] = tile->keys[own + row];
    origins[row] = own + row;
    if (own + row < filled && (!CLS_HAS_SEGMENTS || cls_joins[base + own + row])) joins |= CLS_ROW(row);
  }
  if (!CLS_HAS_SEGMENTS && filled == CLS_TILE) {
    cls_sort_rows(rows, origins, ~(cls_rows)0, CLS_ARGS);
  } else {
    cls_sort_rows(rows, origins, joins, CLS_ARGS);
  }
  CLS_FOR_ROWS(row) {
    tile->keys[own + row] = rows[row];
    if (CLS_HAS_PAYLOAD) tile->origins[own + row] = origins[row];
  }
}

CLS_INLINE void cls_sort_tile(local cls_tile_storage* tile, long base, global cls_key* to,
                              global cls_payload* to_values, cls_alarm alarm, CLS_PARAMS) {
  const int filled = cls_filled(base, cls_n);
  cls_stage(tile->keys, cls_runs_at(cls_from + cls_from_at, cls_from_values, base, base + filled, base + filled).keys);
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_sort_own_slots(tile, base, filled, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  int members = 1;  // The work-items that hold each run.
  do {
    const int length = members * CLS_ITEMS, begin = min((int)(get_local_id(0) & -2 * members) * CLS_ITEMS, filled);
    const int middle = min(begin + length, filled), end = min(middle + length, filled);
    const long2 span = clamp(cls_span_across(base + middle, CLS_ARGS) - base, (long2)begin, (long2)end);
    const cls_local_sides runs = {tile->keys + begin, tile->keys + middle, middle - begin,
                                  end - middle,       span.x - begin,      span.y - middle};
    cls_merge_slots(tile, runs, begin, false, alarm, CLS_ARGS);
    members *= 2;
  } while (members * CLS_ITEMS < filled);
  CLS_STORE_TILE(tile, filled, to + base, to_values + base, cls_input_value(base + origin, CLS_ARGS));
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(first)(global cls_key* restrict to, global cls_payload* restrict to_values, global cls_key* spare,
                     global cls_payload* spare_values, global ulong* words, long epoch, CLS_KERNEL_PARAMS) {
  local cls_tile_storage storage;
  CLS_ENTER();
  const cls_alarm alarm = {words, epoch};
  const long tiles = cls_launch_tiles(cls_n);
  if (cls_is_spare(tiles)) return;
  CLS_FOR_OWN_TILES(tile, tiles) {
    cls_sort_tile(&storage, tile * CLS_TILE, to, to_values, alarm, CLS_ARGS);
    CLS_RECONVERGE();
  }
  CLS_LEAVE();
}
