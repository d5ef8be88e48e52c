// Two ordered *runs* in global memory with their values, and the parts that tiles take of them.
#include "block/tile.cl"

typedef global const cls_key* cls_global_keys;
typedef long cls_global_position;
#define CLS_PREFIX cls_global
#include "merge/sides.cl"
#undef CLS_PREFIX

typedef struct {
  cls_global_sides keys;
  global const cls_payload *a_values, *b_values;
  long place;  // Of their merge, in the output.
} cls_runs;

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
