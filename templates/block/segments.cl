// A call's segments, in any of their forms. With *picks*, they are those of the *whole* that have these numbers.
// No local memory, and no barrier.

typedef struct {
  long begin, end;
} cls_bounds;

CLS_INLINE bool cls_are_uniform(CLS_PARAMS) { return (cls_begins_form | cls_picks_form) == 0; }

CLS_INLINE bool cls_whole_has_int_bounds(CLS_PARAMS) {
  const long ints = sizeof(int) | CLS_IS_SIGNED | CLS_IS_INDEXED;
  return (cls_begins_form == ints) & (cls_ends_form == ints);
}

// The usual form, which is worth a shorter way.
CLS_INLINE bool cls_have_int_bounds(CLS_PARAMS) { return cls_whole_has_int_bounds(CLS_ARGS) & (cls_picks_form == 0); }

CLS_INLINE long cls_whole_count(CLS_PARAMS) {
  const long most = cls_most_segments + cls_counts_starts;
  const long counted = cls_least_count(cls_whole_counts, cls_whole_counts_at, cls_whole_counts_form, most);
  return max(counted - cls_counts_starts, 0L);
}

CLS_INLINE long cls_segment_count(CLS_PARAMS) {
  if (cls_picks_form == 0) return cls_whole_count(CLS_ARGS);
  return cls_least_count(cls_pick_counts, cls_pick_counts_at, cls_pick_counts_form, cls_most_picks);
}

CLS_INLINE cls_bounds cls_int_bounds_of(long segment, long length, CLS_PARAMS) {
  const int most = min(length, (long)INT_MAX),
            begin = clamp(((global const int*)cls_begins)[cls_begins_at + segment], 0, most);
  return (cls_bounds){begin, clamp(((global const int*)cls_ends)[cls_ends_at + segment], begin, most)};
}

// Of a segment below that count. Whatever the arrays hold, 0 <= begin <= end <= length.
CLS_INLINE cls_bounds cls_bounds_of(long segment, long length, CLS_PARAMS) {
  // A caller that has made this very test is rid of all the rest.
  if (cls_have_int_bounds(CLS_ARGS)) return cls_int_bounds_of(segment, length, CLS_ARGS);
  if (cls_picks_form != 0) {
    segment = cls_read_number(cls_picks, cls_picks_at, cls_picks_form, segment);
    if ((ulong)segment >= (ulong)cls_whole_count(CLS_ARGS)) return (cls_bounds){0, 0};
  }
  if (cls_whole_has_int_bounds(CLS_ARGS)) return cls_int_bounds_of(segment, length, CLS_ARGS);
  cls_bounds bounds = {segment * cls_uniform_size, (segment + 1) * cls_uniform_size};
  if (cls_begins_form != 0) {
    bounds.begin = cls_read_number(cls_begins, cls_begins_at, cls_begins_form, segment);
    bounds.end = cls_read_number(cls_ends, cls_ends_at, cls_ends_form, segment);
  }
  bounds.begin = clamp(bounds.begin, 0L, length);
  bounds.end = clamp(bounds.end, bounds.begin, length);
  return bounds;
}
