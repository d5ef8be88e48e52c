// A set operation in which each tile learns by look-back how many keys the earlier ones keep.
#include "block/prefetch.cl"
#include "merge/sets_gpu.cl"
#define CLS_PREFIX cls_count
#include "block/look_back.cl"
#undef CLS_PREFIX

CLS_INLINE void cls_prefetch_part(cls_runs part) {
  cls_prefetch_bytes((global const char*)part.keys.a, part.keys.a_count * sizeof(cls_key));
  cls_prefetch_bytes((global const char*)part.keys.b, part.keys.b_count * sizeof(cls_key));
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(tiles)(global const long* restrict cuts, global ulong* words, long epoch, long tiles_ahead,
                     CLS_KERNEL_PARAMS) {
  local cls_sieve sieve;
  local cls_count_window window;
  local cls_count before;
  CLS_ENTER();
  const cls_tile_states states = {words, epoch};
  const long tiles = cls_launch_tiles(cls_n);
  if (cls_is_spare(tiles)) return;
  long tile;
  do {
    tile = cls_count_take_tile(&window, states, tiles);
    const bool is_leader = get_local_id(0) == 0, has_successor = tile + 1 < tiles;
    if (tiles_ahead > 0 && tile + tiles_ahead < tiles)
      cls_prefetch_part(cls_part_of_tile(cuts, tile + tiles_ahead, CLS_ARGS));
    long reading = tile;
    int kept, nearest;
    do {
      kept = cls_sift_tile(&sieve, cls_part_of_tile(cuts, reading, CLS_ARGS), CLS_ARGS);
      const cls_count_partial total = {kept};
      if (is_leader && has_successor) cls_count_post_total(states, tile, reading, total);
      nearest = cls_count_find_last_item(&window, states, tile, reading, is_leader, total, 0, CLS_ARGS);
    } while (cls_count_must_read(&window, tile, &reading));

    if (is_leader) {
      before = cls_count_item_before(&window, nearest, CLS_ARGS);
      if (has_successor) cls_count_post_last_item(states, tile, before + kept);
      if (!has_successor) *cls_out_count = cls_fitting(0, before + kept, CLS_ARGS);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    CLS_STORE(cls_kept + before, sieve.keys, cls_fitting(before, kept, CLS_ARGS));
    CLS_RECONVERGE();
  } while (cls_takes_another(tile, tiles));
  CLS_LEAVE();
}
