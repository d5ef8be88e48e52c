// Scan on a CPU with many cores. It reads memory once, and no worker waits for another. Each takes tiles by ticket. If
// all earlier totals have been posted, it finishes the tile at once. If not, it posts the tile's own total, and *holds*
// the tile in its cache until they have. What it cannot finish in time it leaves to a second launch.
#include "scan/cpu_tile.cl"
#define CLS_PREFIX cls
#include "block/post.cl"
#undef CLS_PREFIX

#define CLS_MOST_HELD 8

// How far a worker has folded the tiles' totals.
typedef struct {
  cls_value item;  // The item before `tile`.
  long tile;
} cls_chain;

CLS_INLINE void cls_lengthen(cls_chain* chain, cls_partial total, CLS_PARAMS) {
  chain->item = cls_extend_if(cls_is_preceded(chain->tile, CLS_ARGS), chain->item, total, CLS_ARGS);
  ++chain->tile;
}

// Returns whether all totals before `tile` have come.
CLS_INLINE bool cls_reach(long tile, cls_chain* chain, cls_tile_states states, CLS_PARAMS) {
  while (chain->tile < tile) {
    cls_value total;
    const uint status = cls_peek_state(states, chain->tile, &total);
    if (status == 0) return false;
    cls_lengthen(chain, cls_make_partial(total, status & CLS_HAS_START), CLS_ARGS);
  }
  return true;
}

// A single worker needs none of the three arrays.
CLS_KERNEL(1)
void CLS_NAME(relay)(global ulong* words, long epoch, global cls_partial* totals, global uchar* is_left,
                     CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const cls_tile_states states = {words, epoch};
  const long workers = get_global_size(0), tiles = cls_divide_up(cls_n, CLS_ITEMS);
  const cls_value neutral = cls_neutral(CLS_ARGS);
  if (get_global_id(0) == 0) cls_stage_neutral(CLS_ARGS);
  cls_chain chain = {neutral, 0};
  long held[CLS_MOST_HELD], oldest = 0, newest = 0;  // A ring.
  while (true) {
    const bool resumes = oldest < newest && cls_reach(held[oldest % CLS_MOST_HELD], &chain, states, CLS_ARGS);
    const long tile = resumes        ? held[oldest++ % CLS_MOST_HELD]
                      : workers == 1 ? chain.tile
                                     : cls_draw_ticket(states, tiles + workers);
    if (tile >= tiles) break;
    const bool finishes = resumes || (oldest == newest && cls_reach(tile, &chain, states, CLS_ARGS));
    cls_partial total;
    if (finishes) {
      total = cls_visit_tile(tile, chain.item, resumes ? CLS_SECOND_VISIT : CLS_ONLY_VISIT, neutral, CLS_ARGS);
      cls_lengthen(&chain, total, CLS_ARGS);
    } else {
      total = cls_visit_tile(tile, neutral, CLS_FIRST_VISIT, neutral, CLS_ARGS);
      held[newest++ % CLS_MOST_HELD] = tile;
      oldest = max(oldest, newest - CLS_MOST_HELD);
    }
    if (workers == 1) continue;
    is_left[tile] = !finishes;
    if (resumes) continue;
    cls_post_state(states, tile, CLS_TOTAL | (cls_has_start(total) ? CLS_HAS_START : 0), total.value);
    totals[tile] = total;
  }
}

// The tiles that are left lie close together, so the workers take them in turn.
CLS_KERNEL(1) void CLS_NAME(left)(global const cls_partial* totals, global const uchar* is_left, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long worker = get_global_id(0), workers = get_global_size(0), tiles = cls_divide_up(cls_n, CLS_ITEMS);
  const cls_value neutral = cls_neutral(CLS_ARGS);
  cls_chain chain = {neutral, 0};
  for (long tile = 0, turn = 0; tile < tiles; ++tile) {
    if (!is_left[tile] || turn++ % workers != worker) continue;
    while (chain.tile < tile) cls_lengthen(&chain, totals[chain.tile], CLS_ARGS);
    cls_visit_tile(tile, chain.item, CLS_SECOND_VISIT, neutral, CLS_ARGS);
  }
}
