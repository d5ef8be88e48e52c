// Select in one pass: each tile learns by look-back how many elements the earlier ones keep.
#include "block/prefetch.cl"
#include "select/tile.cl"
#define CLS_PREFIX cls_count
#include "block/look_back.cl"
#undef CLS_PREFIX

CLS_INLINE void cls_select_by_look_back(local cls_select_storage* tile, local cls_count_window* window,
                                        local cls_count* before, cls_tile_states states, long index, CLS_PARAMS) {
  const long base = index * CLS_TILE;
  const bool is_leader = get_local_id(0) == 0, has_successor = base + CLS_TILE < cls_n;
  long reading = index;
  uint kept, nearest;
  do {
    cls_element elements[CLS_ITEMS];
    kept = cls_count_flags(&tile->ranks, cls_read_rows(elements, reading * CLS_TILE, true, CLS_ARGS), CLS_ARGS);
    const cls_count_partial total = {kept};
    if (is_leader && has_successor) cls_count_post_total(states, index, reading, total);
    cls_pack_tile(tile, elements, kept);
    nearest = cls_count_find_last_item(window, states, index, reading, is_leader, total, 0, CLS_ARGS);
  } while (cls_count_must_read(window, index, &reading));

  if (is_leader) {
    *before = cls_count_item_before(window, nearest, CLS_ARGS);
    if (has_successor) cls_count_post_last_item(states, index, *before + kept);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_write_tile(tile, base, *before, kept, CLS_ARGS);
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(tiles)(global ulong* words, long epoch, long tiles_ahead, CLS_KERNEL_PARAMS) {
  local cls_select_storage tile;
  local cls_count_window window;
  local cls_count before;
  CLS_ENTER();
  const cls_tile_states states = {words, epoch};
  const long tiles = cls_launch_tiles(cls_n);
  cls_finish_if_empty(CLS_ARGS);
  if (cls_is_spare(tiles)) return;
  long index;
  do {
    index = cls_count_take_tile(&window, states, tiles);
    cls_prefetch_streams(index * CLS_TILE, tiles_ahead, CLS_ARGS);
    cls_select_by_look_back(&tile, &window, &before, states, index, CLS_ARGS);
    CLS_RECONVERGE();
  } while (cls_takes_another(index, tiles));
  CLS_LEAVE();
}
