// Scan in one pass: each tile learns the item before it by look-back.
#include "block/prefetch.cl"
#include "scan/tile.cl"
#define CLS_PREFIX cls
#include "block/look_back.cl"
#undef CLS_PREFIX

CLS_INLINE void cls_scan_by_look_back(local cls_scan_storage* tile, local cls_window* window,
                                      local cls_carries* carries, cls_tile_states states, long index, CLS_PARAMS) {
  const long base = index * CLS_TILE;
  const bool is_leader = get_local_id(0) == CLS_GROUP_SIZE - 1, has_successor = base + CLS_TILE < cls_n;
  long reading = index;
  int nearest;
  do {
    cls_load_tile(tile, reading * CLS_TILE, CLS_ONLY_VISIT, CLS_ARGS);
    const cls_partial total = cls_scan_tile(tile, CLS_ARGS);
    if (is_leader && has_successor) cls_post_total(states, index, reading, total);
    nearest = cls_find_last_item(window, states, index, reading, is_leader, total, cls_initial(CLS_ARGS), CLS_ARGS);
  } while (cls_must_read(window, index, &reading));

  if (is_leader) {
    // The window may reach back to the neutral before tile 0. That tile's total is then its last item.
    const bool skips_neutral = !cls_must_combine(cls_is_preceded(0, CLS_ARGS)) && index > 0 && nearest == index;
    const cls_value before = cls_item_before(window, skips_neutral ? nearest - 1 : nearest, CLS_ARGS);
    const cls_value after =
        cls_extend_if(cls_is_preceded(index, CLS_ARGS), before, cls_up_to(tile, cls_filled(base, cls_n) - 1), CLS_ARGS);
    if (has_successor) cls_post_last_item(states, index, after);
    *carries = (cls_carries){before, after, after};
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_emit_tile(tile, base, *carries, CLS_ARGS);
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(tiles)(global ulong* words, long epoch, long tiles_ahead, CLS_KERNEL_PARAMS) {
  local cls_scan_storage tile;
  local cls_window window;
  local cls_carries carries;
  CLS_ENTER();
  const cls_tile_states states = {words, epoch};
  const long tiles = cls_launch_tiles(cls_n);
  if (cls_is_spare(tiles)) return;
  long index;
  do {
    index = cls_take_tile(&window, states, tiles);
    cls_prefetch_streams(index * CLS_TILE, tiles_ahead, CLS_ARGS);
    cls_scan_by_look_back(&tile, &window, &carries, states, index, CLS_ARGS);
    CLS_RECONVERGE();
  } while (cls_takes_another(index, tiles));
  CLS_LEAVE();
}
