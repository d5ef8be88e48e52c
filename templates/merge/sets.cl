// What the kernels of the set operations share. Each key is in one *case*, and cls_cases has a bit for each case that
// is kept. At most cls_room keys go to cls_kept, which only keys that are out of order could exceed.
#include "block/count.cl"
#include "merge/two_arrays.cl"
#define CLS_PREFIX cls_global
#include "merge/paired_cut.cl"
#undef CLS_PREFIX

enum { CLS_IN_BOTH, CLS_ONLY_IN_A, CLS_ONLY_IN_B };

// A cut is stored as twice its keys of `a`, plus one if it lies past its diagonal.
CLS_KERNEL(CLS_CUT_GROUP_SIZE) void CLS_NAME(cut)(global long* cuts, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const cls_global_sides keys = cls_runs_of_tile(0, CLS_ARGS).keys;
  const long tiles = cls_tiles(cls_n);
  for (long tile = get_global_id(0); tile < tiles; tile += cls_groups() * CLS_CUT_GROUP_SIZE) {
    const long diagonal = tile * CLS_TILE;
    const cls_global_paired cut =
        cls_global_paired_cut(keys, diagonal, cls_cut_of_tile(keys, diagonal, CLS_ARGS), CLS_ARGS);
    cuts[tile] = 2 * cut.a + (cut.a + cut.b - diagonal);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}

// It may have one key more than a tile. A single tile needs no cuts.
CLS_INLINE cls_runs cls_part_of_tile(global const long* cuts, long tile, CLS_PARAMS) {
  const cls_runs runs = cls_runs_of_tile(tile, CLS_ARGS);
  const long base = tile * CLS_TILE, next = min(base + CLS_TILE, cls_n);
  const long first = tile > 0 ? cuts[tile] : 0, last = next < cls_n ? cuts[tile + 1] : 2 * runs.keys.a_count;
  return cls_part(runs, base + (first & 1), first >> 1, next + (last & 1), last >> 1);
}

// How many of `count` keys fit after `before`.
CLS_INLINE long cls_fitting(long before, long count, CLS_PARAMS) { return clamp(cls_room - before, 0L, count); }
