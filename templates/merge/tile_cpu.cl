// One work-item's merge of two runs. It has no branch on the keys, and works from both ends at once, since each step
// must wait for the one before it.
#include "merge/alarm.cl"
#include "merge/runs.cl"

typedef char cls_tile_storage;  // It needs none.

// Copies these keys of each run with their values, to where they would be if all those of `a` went first.
CLS_INLINE void cls_concatenate(cls_runs runs, long a, long a_end, long b, long b_end, global cls_key* restrict to,
                                global cls_payload* restrict to_values) {
  for (; a < a_end; ++a) {
    to[a + b] = runs.keys.a[a];
    if (CLS_HAS_PAYLOAD) to_values[a + b] = runs.a_values[a];
  }
  for (; b < b_end; ++b) {
    to[a + b] = runs.keys.b[b];
    if (CLS_HAS_PAYLOAD) to_values[a + b] = runs.b_values[b];
  }
}

// Moves the first or the last of two keys, and tells whether that was the one of `b`.
CLS_INLINE long cls_move_one(cls_runs runs, long a, long b, bool is_last, global cls_key* to,
                             global cls_payload* to_values, CLS_PARAMS) {
  const long is_b = cls_less(runs.keys.b[b], runs.keys.a[a], CLS_ARGS) != is_last;
  to[a + b + is_last] = cls_either_key(runs.keys.a + a, runs.keys.b + b, is_b);
  global const cls_payload* values[2] = {runs.a_values + a, runs.b_values + b};
  if (CLS_HAS_PAYLOAD) to_values[a + b + is_last] = *values[is_b];
  return is_b;
}

CLS_INLINE void cls_merge_runs(cls_runs runs, global cls_key* to, global cls_payload* to_values, CLS_PARAMS) {
  long a = 0, a_end = runs.keys.a_count, b = 0, b_end = runs.keys.b_count;
  // In so many steps neither end can leave a run.
  for (long steps = min(a_end, b_end); steps > 0; steps = min(a_end - a, b_end - b)) {
    do {
      const long first_is_b = cls_move_one(runs, a, b, false, to, to_values, CLS_ARGS);
      const long last_is_b = cls_move_one(runs, a_end - 1, b_end - 1, true, to, to_values, CLS_ARGS);
      a += 1 - first_is_b, b += first_is_b;
      a_end -= 1 - last_is_b, b_end -= last_is_b;
    } while (--steps > 0);
  }
  // The ends pass each other only if the keys have no order.
  if (a > a_end || b > b_end) a = b = 0, a_end = runs.keys.a_count, b_end = runs.keys.b_count;
  cls_concatenate(runs, a, a_end, b, b_end, to, to_values);
}

CLS_INLINE void cls_merge_part(local cls_tile_storage* storage, cls_runs part, global cls_key* to,
                               global cls_payload* to_values, cls_alarm alarm, CLS_PARAMS) {
  const cls_global_sides keys = part.keys;
  const long fixed = CLS_HAS_SEGMENTS ? keys.a_fixed : 0, moving = CLS_HAS_SEGMENTS ? keys.b_moving : keys.b_count;
  cls_concatenate(part, 0, fixed, 0, 0, to, to_values);
  cls_merge_runs(cls_part(part, fixed, fixed, keys.a_count + moving, keys.a_count), to + fixed, to_values + fixed,
                 CLS_ARGS);
  cls_concatenate(part, keys.a_count, keys.a_count, moving, keys.b_count, to, to_values);
}
