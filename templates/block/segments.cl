// A call's segments, in any of their forms. No local memory, and no barrier.

typedef struct {
  long begin, end;
} cls_bounds;

CLS_INLINE bool cls_are_uniform(CLS_PARAMS) { return cls_begins_form == 0; }

// The usual form, which is worth a shorter way.
CLS_INLINE bool cls_have_int_bounds(CLS_PARAMS) {
  const long ints = sizeof(int) | CLS_IS_SIGNED | CLS_IS_INDEXED;
  return (cls_begins_form == ints) & (cls_ends_form == ints);
}

CLS_INLINE long cls_segment_count(CLS_PARAMS) {
  const long most = cls_most_segments + cls_counts_starts;
  const long counted = cls_least_count(cls_segment_counts, cls_segment_counts_at, cls_segment_counts_form, most);
  return max(counted - cls_counts_starts, 0L);
}

// Of a segment below that count. Whatever the arrays hold, 0 <= begin <= end <= length.
CLS_INLINE cls_bounds cls_bounds_of(long segment, long length, CLS_PARAMS) {
  if (cls_have_int_bounds(CLS_ARGS)) {
    const int most = min(length, (long)INT_MAX),
              begin = clamp(((global const int*)cls_begins)[cls_begins_at + segment], 0, most);
    return (cls_bounds){begin, clamp(((global const int*)cls_ends)[cls_ends_at + segment], begin, most)};
  }
  cls_bounds bounds = {segment * cls_uniform_size, (segment + 1) * cls_uniform_size};
  if (!cls_are_uniform(CLS_ARGS)) {
    bounds.begin = cls_read_number(cls_begins, cls_begins_at, cls_begins_form, segment);
    bounds.end = cls_read_number(cls_ends, cls_ends_at, cls_ends_form, segment);
  }
  bounds.begin = clamp(bounds.begin, 0L, length);
  bounds.end = clamp(bounds.end, bounds.begin, length);
  return bounds;
}
