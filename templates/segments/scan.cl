// Scan by segments on a GPU. A first launch reduces only each share's tail, into `carries`. Once carries.cl has joined
// those, a second scans the shares. So only segments that are longer than a share are all read twice.
#include "segments/tile.cl"

CLS_INLINE void cls_emit_in_row(local cls_tile* tile, local const cls_window* window, const cls_walk* walk, int row,
                                bool is_flat, cls_carry carry, CLS_PARAMS) {
  const int slot = row * CLS_GROUP_SIZE + get_local_id(0);
  cls_emit(cls_place_in_row(window, walk, row, is_flat), *cls_slot_in_row(tile, row),
           slot == 0 ? carry.value : tile->values[CLS_SPREAD(slot - 1)], CLS_ARGS);
}

CLS_INLINE void cls_emit_tile(local cls_tile* tile, local const cls_window* window, const cls_walk* walk,
                              cls_carry carry, CLS_PARAMS) {
  if (cls_is_plain(walk)) {
    CLS_FOR_ROWS(row) cls_emit_in_row(tile, window, walk, row, true, carry, CLS_ARGS);
  } else {
#pragma unroll 4
    for (int row = 0; row < cls_own_rows(walk); ++row) cls_emit_in_row(tile, window, walk, row, false, carry, CLS_ARGS);
  }
}

// The next share continues from the very bits of `after`, so the last item of a tail is taken from there.
CLS_INLINE void cls_meet_next_share(local cls_tile* tile, local const cls_window* window, const cls_walk* walk,
                                    global const cls_value* after) {
  const int last = walk->filled - 1;
  if (!cls_rounds || last < 0 || walk->at + walk->filled < walk->slots || get_local_id(0) != last / CLS_ITEMS) return;
  const cls_place place = cls_place_of(window, walk, cls_last_rank(window, walk), walk->at + last);
  if (place.segment == walk->left.to.segment && place.j + 1 == walk->left.to.j) tile->values[CLS_SPREAD(last)] = *after;
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(segments)(global cls_value* carries, long finds_tails, CLS_KERNEL_PARAMS) {
  local cls_window window;
  local cls_tile tile;
  CLS_ENTER();
  cls_walk walk = {finds_tails ? cls_tail_of(cls_own_share(CLS_ARGS)) : cls_own_share(CLS_ARGS)};
  if (!cls_is_before(walk.left.from, walk.left.to)) return;
  if (!finds_tails) cls_stage_neutral(CLS_ARGS);
  global cls_value* after = carries + cls_group();
  cls_carry carry = {cls_neutral(CLS_ARGS), !finds_tails && walk.left.from.j > 0};
  cls_fill_tile(&tile, carry.value);
  if (carry.exists) carry.value = after[-1];
  bool has_more;
  do {
    cls_open_window(&window, &walk, CLS_ARGS);
    do {
      const uint starts = cls_open_tile(&window, &walk);
      barrier(CLK_LOCAL_MEM_FENCE);
      cls_load_tile(&tile, &window, &walk, finds_tails ? CLS_FIRST_VISIT : CLS_SECOND_VISIT, CLS_ARGS);
      barrier(CLK_LOCAL_MEM_FENCE);
      cls_run_scan_sub_groups(tile.partials, cls_scan_strip(&tile, starts, carry, /*in_all=*/true, CLS_ARGS), CLS_ARGS);
      cls_continue_strip(&tile, starts, /*in_all=*/true, CLS_ARGS);
      if (!finds_tails) cls_meet_next_share(&tile, &window, &walk, after);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (!finds_tails) cls_emit_tile(&tile, &window, &walk, carry, CLS_ARGS);
      if (walk.filled > 0) carry.value = tile.values[CLS_SPREAD(walk.filled - 1)];
      carry.exists = cls_close_tile(&window, &walk, cls_last_rank(&window, &walk));
      barrier(CLK_LOCAL_MEM_FENCE);
    } while (walk.at < walk.slots);
    has_more = cls_close_window(&window, &walk);
    CLS_RECONVERGE();
  } while (has_more);
  if (finds_tails && get_local_id(0) == 0) *after = carry.value;
  CLS_RECONVERGE();
  CLS_LEAVE();
}
