// Runs in one pass: each tile learns by look-back how many start before it, and the total of the last of those.
#include "block/prefetch.cl"
#include "runs/tile.cl"
#define CLS_PREFIX cls_run
#include "block/look_back.cl"
#undef CLS_PREFIX

CLS_INLINE void cls_runs_by_look_back(local cls_run_storage* tile, local cls_run_window* window,
                                      local cls_run_value* carry, cls_tile_states states, long index, CLS_PARAMS) {
  const long base = index * CLS_TILE;
  const bool is_leader = get_local_id(0) == 0, has_successor = base + CLS_TILE <= cls_n;
  cls_element keys[CLS_ITEMS];
  cls_read_values(tile, base, CLS_ARGS);
  const uint rows = cls_read_keys(keys, base, true, CLS_ARGS);
  const cls_run_value before = cls_scan_runs(tile, rows, CLS_ARGS), own = cls_tile_runs(tile, CLS_ARGS);
  if (is_leader && has_successor) cls_run_post_state(states, index, CLS_TOTAL, own);

  const int nearest = cls_run_find_last_item(window, states, index, cls_run_neutral(CLS_ARGS));
  if (is_leader) {
    *carry = cls_run_item_before(window, nearest, CLS_ARGS);
    if (has_successor) cls_run_post_state(states, index, CLS_LAST, cls_run_combine(*carry, own, false, CLS_ARGS));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_write_runs(tile, keys, rows, base, *carry, before, CLS_ARGS);
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(tiles)(global ulong* words, long epoch, long tiles_ahead, CLS_KERNEL_PARAMS) {
  local cls_run_storage tile;
  local cls_run_window window;
  local cls_run_value carry;
  CLS_ENTER();
  const cls_tile_states states = {words, epoch};
  const long tiles = cls_launch_tiles(cls_n + 1);
  if (cls_is_spare(tiles)) return;
  long index;
  do {
    index = cls_run_take_tile(&window, states, tiles);
    cls_prefetch_streams(index * CLS_TILE, tiles_ahead, CLS_ARGS);
    cls_runs_by_look_back(&tile, &window, &carry, states, index, CLS_ARGS);
    CLS_RECONVERGE();
  } while (cls_takes_another(index, tiles));
  CLS_LEAVE();
}
