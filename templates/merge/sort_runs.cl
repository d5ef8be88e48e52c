// The runs of a merge sort: cls_from in pieces of 2^cls_level tiles.
// With CLS_HAS_SEGMENTS, cls_joins tells for each index whether it is in the same segment as the one before. If so, and
// it is a multiple of CLS_ITEMS, cls_spans has that segment's begin and end. A key never leaves its segment, so these
// hold in every pass.
#include "merge/runs.cl"

// The indices that the merge of runs which meet at `middle` may change.
CLS_INLINE long2 cls_span_across(long middle, CLS_PARAMS) {
  const bool is_joined = CLS_HAS_SEGMENTS && middle < cls_n && cls_joins[middle];
  return is_joined ? cls_spans[middle / CLS_ITEMS] : (long2)middle;
}

CLS_INLINE cls_runs cls_runs_at(global const cls_key* keys, global const cls_payload* values, long begin, long middle,
                                long end) {
  const cls_runs runs = {{keys + begin, keys + middle, middle - begin, end - middle, 0, end - middle},
                         values + begin,
                         values + middle,
                         begin};
  return runs;
}

CLS_INLINE long cls_middle(long tile, long level) { return ((tile >> level | 1) << level) * CLS_TILE; }

CLS_INLINE cls_runs cls_runs_of_tile(long tile, CLS_PARAMS) {
  const long middle = cls_middle(tile, cls_level), length = (long)CLS_TILE << cls_level;
  cls_runs runs =
      cls_runs_at(cls_from, cls_from_values, middle - length, min(middle, cls_n), min(middle + length, cls_n));
  const long2 span = cls_span_across(middle, CLS_ARGS);
  runs.keys.a_fixed = span.x - runs.place;
  runs.keys.b_moving = span.y - middle;
  return runs;
}

CLS_INLINE bool cls_is_only_copied(long tile, long level, CLS_PARAMS) {
  const long2 span = cls_span_across(cls_middle(tile, level), CLS_ARGS);
  return span.y <= tile * CLS_TILE || span.x >= (tile + 1) * CLS_TILE;
}

// Passes go to and fro between two arrays, so a tile that was only copied last time is in both.
CLS_INLINE bool cls_is_settled(long tile, CLS_PARAMS) {
  return CLS_HAS_SEGMENTS && cls_level > 0 && cls_is_only_copied(tile, cls_level, CLS_ARGS) &&
         cls_is_only_copied(tile, cls_level - 1, CLS_ARGS);
}

// For the first and the last launch, which read the call's input. With no values there, they are the indices.
CLS_INLINE cls_payload cls_input_value(long i, CLS_PARAMS) {
  return cls_from_values_at < 0 ? i : cls_from_values[cls_from_values_at + i];
}

CLS_INLINE void cls_copy_input(global cls_key* to, global cls_payload* to_values, long i, CLS_PARAMS) {
  to[i] = cls_from[cls_from_at + i];
  if (CLS_HAS_PAYLOAD) to_values[i] = cls_input_value(i, CLS_ARGS);
}
