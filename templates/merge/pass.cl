// A *pass* merges pairs of runs: one launch cuts them at each tile's first diagonal, and another merges the tiles.
#include "merge/alarm.cl"
#include "merge/runs.cl"

// From two_arrays.cl or sort_runs.cl: the runs that a tile of the output is from; whether the output has the tile
// already; and one element of the call's input, in the order in which it was given.
cls_runs cls_runs_of_tile(long tile, CLS_PARAMS);
bool cls_is_settled(long tile, CLS_PARAMS);
void cls_copy_input(global cls_key* to, global cls_payload* to_values, long i, CLS_PARAMS);
// From tile_cpu.cl or tile_gpu.cl.
void cls_merge_part(local cls_tile_storage* storage, cls_runs part, global cls_key* to, global cls_payload* to_values,
                    cls_alarm alarm, CLS_PARAMS);

CLS_KERNEL(CLS_CUT_GROUP_SIZE) void CLS_NAME(cut)(global long* cuts, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long tiles = cls_tiles(cls_n);
  for (long tile = get_global_id(0); tile < tiles; tile += cls_groups() * CLS_CUT_GROUP_SIZE) {
    const cls_runs runs = cls_runs_of_tile(tile, CLS_ARGS);
    cuts[tile] = cls_cut_of_tile(runs.keys, tile * CLS_TILE - runs.place, CLS_ARGS);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}

// A single tile needs no cuts. A settled one has an empty part.
CLS_INLINE cls_runs cls_part_of_tile(global const long* cuts, long tile, cls_alarm alarm, CLS_PARAMS) {
  const cls_runs runs = cls_runs_of_tile(tile, CLS_ARGS);
  if (cls_is_settled(tile, CLS_ARGS)) return cls_part(runs, 0, 0, 0, 0);
  const long begin = tile * CLS_TILE - runs.place, end = min(begin + CLS_TILE, cls_length(runs));
  const long a_begin = begin > 0 ? cuts[tile] : 0, a_end = end < cls_length(runs) ? cuts[tile + 1] : runs.keys.a_count;
  const cls_runs part = cls_part(runs, begin, a_begin, end, a_end);
  if (part.keys.a_count != a_end - a_begin && get_local_id(0) == 0) cls_raise(alarm);
  return part;
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(tiles)(global cls_key* restrict to, global cls_payload* restrict to_values,
                     global const long* restrict cuts, global ulong* words, long epoch, CLS_KERNEL_PARAMS) {
  local cls_tile_storage storage;
  CLS_ENTER();
  const cls_alarm alarm = {words, epoch};
  const long tiles = cls_launch_tiles(cls_n);
  if (cls_is_spare(tiles)) return;
  CLS_FOR_OWN_TILES(tile, tiles) {
    const cls_runs part = cls_part_of_tile(cuts, tile, alarm, CLS_ARGS);
    // NVIDIA is known to cope with barriers in a branch. Elsewhere an empty part goes through the motions.
    if (!CLS_PTX || !CLS_HAS_SEGMENTS || cls_length(part) > 0)
      cls_merge_part(&storage, part, to + part.place, to_values + part.place, alarm, CLS_ARGS);
    CLS_RECONVERGE();
  }
  CLS_LEAVE();
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(restore)(global cls_key* to, global cls_payload* to_values, global ulong* words, long epoch,
                       CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const cls_alarm alarm = {words, epoch};
  const long end = cls_is_raised(alarm) ? min(cls_tiles_share(cls_n, cls_group() + 1), cls_n) : 0;
  for (long i = cls_tiles_share(cls_n, cls_group()) + get_local_id(0); i < end; i += CLS_GROUP_SIZE)
    cls_copy_input(to, to_values, i, CLS_ARGS);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
