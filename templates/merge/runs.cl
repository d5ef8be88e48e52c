// Two ordered *runs* in global memory with their values, and the parts that tiles take of them.
#include "block/tile.cl"

typedef global const cls_key* cls_global_keys;
typedef long cls_global_position;
#define CLS_PREFIX cls_global
#include "merge/sides.cl"
#undef CLS_PREFIX

// The same sides in whole tiles: the last key of each of `a` meets the first of each of `b`.
typedef cls_global_sides cls_tiled_sides;
typedef long cls_tiled_position;
CLS_INLINE bool cls_tiled_goes_first(cls_tiled_sides sides, long a, long b, CLS_PARAMS) {
  return cls_global_goes_first(sides, (a + 1) * CLS_TILE - 1, b * CLS_TILE, CLS_ARGS);
}
#define CLS_PREFIX cls_tiled
#include "block/merge_path.cl"
#undef CLS_PREFIX

// The cut at a multiple of CLS_TILE. It first goes by whole tiles, so that all cuts look at the same few keys, and find
// them in the cache.
CLS_INLINE long cls_cut_of_tile(cls_global_sides keys, long diagonal, CLS_PARAMS) {
  const long a = CLS_TILE * cls_tiled_merge_path(keys, keys.a_count / CLS_TILE, cls_tiles(keys.b_count),
                                                 diagonal / CLS_TILE, CLS_ARGS);
  keys.a += a, keys.a_fixed -= a;
  keys.a_count = min(keys.a_count - a, CLS_TILE - 1L);
  return a + cls_global_cut(keys, diagonal - a, CLS_ARGS);
}

typedef struct {
  cls_global_sides keys;
  global const cls_payload *a_values, *b_values;
  long place;  // Of their merge, in the output.
} cls_runs;

// For a CPU. Its compiler makes a branch of a choice between wide keys, but not of a look-up.
CLS_INLINE cls_key cls_either_key(cls_global_keys a, cls_global_keys b, long is_b) {
  const cls_global_keys both[2] = {a, b};
  return sizeof(cls_key) > sizeof(ulong) ? *both[is_b] : is_b ? *b : *a;
}

CLS_INLINE long cls_length(cls_runs runs) { return runs.keys.a_count + runs.keys.b_count; }

// What lies between two cuts, each a diagonal and the keys of `a` before it. Cuts of keys that are out of order may
// cross; the part then still has its length, and lies within the runs.
CLS_INLINE cls_runs cls_part(cls_runs runs, long begin, long a_begin, long end, long a_end) {
  const cls_global_sides keys = runs.keys;
  const long b_begin = begin - a_begin, a_count = clamp(a_end - a_begin, 0L, end - begin),
             b_count = end - begin - a_count;
  const cls_runs part = {{keys.a + a_begin, keys.b + b_begin, a_count, b_count,
                          clamp(keys.a_fixed - a_begin, 0L, a_count), clamp(keys.b_moving - b_begin, 0L, b_count)},
                         runs.a_values + a_begin,
                         runs.b_values + b_begin,
                         runs.place + begin};
  return part;
}
