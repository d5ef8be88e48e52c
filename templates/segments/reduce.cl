// Reduction by segments on a GPU. Short segments are scanned in tiles. A long stretch of one segment needs no look-ups
// and no local memory, and takes a tile's turn whatever its length. Both have the same barriers, outside any branch.
#include "block/load.cl"
#include "segments/tile.cl"

#define CLS_LONG_STRETCH (CLS_ITEMS > 1 ? CLS_TILE / 2 : CLS_TILE)

// This work-item's part, which is never empty. Each tile is folded apart, so that a float sum stalls later.
CLS_INLINE cls_value cls_reduce_stretch(cls_place first, int stretch, CLS_PARAMS) {
  cls_value total = cls_neutral(CLS_ARGS);
  int done = 0;
  for (; done + CLS_TILE <= stretch; done += CLS_TILE) {
    cls_value values[CLS_ITEMS];
    CLS_LOAD(values, CLS_GROUP_SIZE, cls_element(cls_further(first, done + (long)ahead), CLS_ONLY_VISIT, CLS_ARGS))
#pragma unroll
    for (int row = 1; row < CLS_ITEMS; ++row) values[0] = cls_join(values[0], values[row], CLS_ARGS);
    total = cls_run_combine(total, values[0], cls_rounds && done == 0, CLS_ARGS);
  }
#pragma unroll 8
  for (; done < stretch - (int)get_local_id(0); done += CLS_GROUP_SIZE) {
    const cls_value value = cls_element(cls_further(first, done), CLS_ONLY_VISIT, CLS_ARGS);
    total = cls_run_combine(total, value, cls_rounds && done == 0, CLS_ARGS);
  }
  return total;
}

// Leaves the result for each segment that ends in the tile in its last slot, or that of a long stretch in the first.
// Returns the last rank.
CLS_INLINE int cls_reduce_tile(local cls_tile* tile, local cls_window* window, cls_walk* walk, bool is_long,
                               cls_carry carry, CLS_PARAMS) {
  const int id = get_local_id(0);
  const uint starts = is_long ? 0 : cls_open_tile(window, walk);
  barrier(CLK_LOCAL_MEM_FENCE);
  int last_rank = walk->rank;
  cls_run_partial own = cls_run_empty(CLS_ARGS);
  if (is_long) {
    walk->filled = cls_stretch(window, walk);
    own.value = cls_reduce_stretch(cls_place_of(window, walk, walk->rank, walk->at + id), walk->filled, CLS_ARGS);
    if (id == 0 && carry.exists) own.value = cls_join(carry.value, own.value, CLS_ARGS);
  } else {
    cls_load_tile(tile, window, walk, CLS_ONLY_VISIT, CLS_ARGS);
    last_rank = cls_last_rank(window, walk);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!is_long) own = cls_scan_strip(tile, starts, carry, /*in_all=*/false, CLS_ARGS);
  cls_run_scan_sub_groups(tile->partials, own, CLS_ARGS);
  if (!is_long) cls_continue_strip(tile, starts, /*in_all=*/false, CLS_ARGS);
  if (is_long && id == 0) tile->values[0] = cls_run_group_total(tile->partials, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  return last_rank;
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(segments)(global cls_value* out, long out_offset, global cls_value* tails, CLS_KERNEL_PARAMS) {
  local cls_window window;
  local cls_tile tile;
  CLS_ENTER();
  cls_walk walk = {cls_own_share(CLS_ARGS)};
  if (!cls_is_before(walk.left.from, walk.left.to)) return;
  const int id = get_local_id(0);
  cls_carry carry = {cls_neutral(CLS_ARGS), false};
  cls_fill_tile(&tile, carry.value);
  bool has_more;
  do {
    const uint empties = cls_open_window(&window, &walk, CLS_ARGS);
    global cls_value* results = out + out_offset + walk.left.from.segment;
    for (int k = 0; k < CLS_WINDOW; ++k) {
      if (empties >> k & 1) results[id * CLS_WINDOW + k] = cls_neutral(CLS_ARGS);
    }
    do {
      const bool is_long = cls_stretch(&window, &walk) >= CLS_LONG_STRETCH;
      const int first_rank = walk.rank, at = walk.at;
      carry.exists = cls_close_tile(&window, &walk, cls_reduce_tile(&tile, &window, &walk, is_long, carry, CLS_ARGS));
      if (carry.exists) carry.value = tile.values[is_long ? 0 : CLS_SPREAD(walk.filled - 1)];
      for (int rank = first_rank + id; rank < walk.rank; rank += CLS_GROUP_SIZE) {
        const int offset = window.offsets[rank];
        *(offset == walk.tail ? tails + cls_group() : results + offset) =
            tile.values[is_long ? 0 : CLS_SPREAD(window.starts[rank + 1] - 1 - at)];
      }
      CLS_RECONVERGE();
    } while (walk.at < walk.slots);
    has_more = cls_close_window(&window, &walk);
    CLS_RECONVERGE();
  } while (has_more);
  CLS_LEAVE();
}
