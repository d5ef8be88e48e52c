// Runs in one pass: each tile learns by look-back how many start before it, and the total of the last of those.
#include "block/prefetch.cl"
#include "runs/tile.cl"
#define CLS_PREFIX cls_run
#include "block/look_back.cl"
#undef CLS_PREFIX

// Of the window's tiles that are nearer than the last item.
typedef struct {
  uint starts;
  uint nearest_start;  // The least place that has one; CLS_WINDOW if none has.
} cls_window_summary;

// One work-item's fold of the whole window would limit the rate of tiles. But counts add up in any order, and the total
// begins at the nearest start.
CLS_INLINE cls_run_value cls_carry_from(local const cls_run_window* window, local cls_window_summary* summary,
                                        uint nearest, CLS_PARAMS) {
  const uint id = get_local_id(0), starts = id < nearest ? window->seen[id].value.starts : 0;
  if (starts != 0) {
    atomic_add(&summary->starts, starts);
    if (CLS_REDUCES) atomic_min(&summary->nearest_start, id);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_run_value carry = cls_run_item_before(window, CLS_REDUCES ? min(nearest, summary->nearest_start) : 0, CLS_ARGS);
  carry.starts = window->seen[nearest].value.starts + summary->starts;
  return carry;
}

CLS_INLINE void cls_runs_by_look_back(local cls_run_storage* tile, local cls_run_window* window,
                                      local cls_window_summary* summary, cls_tile_states states, long index,
                                      CLS_PARAMS) {
  const long base = index * CLS_TILE;
  const bool is_leader = get_local_id(0) == 0, posts = is_leader && base + CLS_TILE <= cls_n;
  if (is_leader) *summary = (cls_window_summary){0, CLS_WINDOW};
  cls_element keys[CLS_ITEMS];
  cls_run_value before;
  cls_run_partial own;
  uint rows, nearest;
  long reading = index;
  do {
    cls_read_values(tile, reading * CLS_TILE, CLS_ARGS);
    rows = cls_read_keys(keys, reading * CLS_TILE, true, CLS_ARGS);
    before = cls_scan_runs(tile, rows, CLS_ARGS);
    own.value = is_leader ? cls_tile_runs(tile, CLS_ARGS) : before;
    if (posts) cls_run_post_total(states, index, reading, own);
    nearest =
        cls_run_find_last_item(window, states, index, reading, is_leader, own, cls_run_neutral(CLS_ARGS), CLS_ARGS);
  } while (cls_run_must_read(window, index, &reading));

  const cls_run_value carry = cls_carry_from(window, summary, nearest, CLS_ARGS);
  if (posts) cls_run_post_last_item(states, index, cls_run_combine(carry, own.value, false, CLS_ARGS));
  cls_write_runs(tile, keys, rows, base, carry, before, CLS_ARGS);
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(tiles)(global ulong* words, long epoch, long tiles_ahead, CLS_KERNEL_PARAMS) {
  local cls_run_storage tile;
  local cls_run_window window;
  local cls_window_summary summary;
  CLS_ENTER();
  const cls_tile_states states = {words, epoch};
  const long tiles = cls_launch_tiles(cls_n + 1);
  if (cls_is_spare(tiles)) return;
  long index;
  do {
    index = cls_run_take_tile(&window, states, tiles);
    cls_prefetch_streams(index * CLS_TILE, tiles_ahead, CLS_ARGS);
    cls_runs_by_look_back(&tile, &window, &summary, states, index, CLS_ARGS);
    CLS_RECONVERGE();
  } while (cls_takes_another(index, tiles));
  CLS_LEAVE();
}
