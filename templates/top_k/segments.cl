// Where a top-k's segments are. Every number that comes from the device is clamped here, so that the kernels stay
// within the arrays. The flat indices below cls_n exist. CLS_SIZE and CLS_K are -1 unless the spec fixes them.
#define CLS_NUMBER(name, segment) cls_read_number(cls_##name, cls_##name##_at, cls_##name##_form, segment)

// With CLS_IS_STRIDED the segments are lines along an axis, and so are their results.
#if CLS_IS_STRIDED
#define CLS_STEP cls_step
#else
#define CLS_STEP 1
#endif

// Before any maximum applies: what the segment takes up if they lie back to back.
CLS_INLINE long cls_given_size(long number, CLS_PARAMS) {
  if (number >= cls_least_count(cls_segment_limits, cls_segment_limits_at, cls_segment_limits_form, cls_segments))
    return 0;
  return CLS_SIZE >= 0 ? CLS_SIZE : max(CLS_NUMBER(sizes, number), 0L);
}

typedef struct {
  long number, start, size;
  long k;       // At most the size.
  long output;  // Where its results start.
} cls_segment;

// How much of a stretch lies within [0, extent). Nothing, if its start does not.
CLS_INLINE long cls_within(long start, long length, long extent) {
  return start < 0 || start > extent ? 0 : min(length, extent - start);
}

CLS_INLINE long cls_start_of_line(long number, long length, long step) {
  return number / step * step * length + number % step;
}

CLS_INLINE cls_segment cls_segment_at(long number, CLS_PARAMS) {
  const long given = cls_given_size(number, CLS_ARGS);
  cls_segment segment = {number};
#if CLS_IS_LISTED
  const bool exists = given > 0 && number < cls_segment_count(CLS_ARGS);
  const cls_bounds bounds = exists ? cls_bounds_of(number, cls_n, CLS_ARGS) : (cls_bounds){0, 0};
  segment.start = bounds.begin;
  segment.size = min(bounds.end - bounds.begin, cls_longest);
#elif CLS_IS_STRIDED
  segment.start = cls_start_of_line(number, cls_stride, cls_step);
  segment.size = min(given, cls_longest);
#else
  if (cls_starts_form != 0) {
    segment.start = CLS_NUMBER(starts, number);
  } else if (cls_stride >= 0) {
    segment.start = number * cls_stride;
  } else {
    segment.start = mul_hi((ulong)number, (ulong)given) == 0 ? as_long((ulong)number * given) : -1;
  }
  segment.size = cls_within(segment.start, min(given, cls_longest), cls_n);
#endif
  segment.output =
      cls_output_starts_form != 0 ? CLS_NUMBER(output_starts, number) : cls_start_of_line(number, cls_width, CLS_STEP);
  const long k = clamp(CLS_K >= 0 ? CLS_K : CLS_NUMBER(ks, number), 0L, cls_width);
  segment.k = cls_within(segment.output, min(k, segment.size), cls_output_end);
  return segment;
}

// The host has divided the longest possible segment into `shares` of `span` keys, in whole tiles. A counted one may be
// far shorter, and its shares then shrink with it.
CLS_INLINE long cls_fitted_span(cls_segment segment, long shares, long span, long tile) {
  return CLS_IS_COUNTED ? min(span, max(cls_divide_up(segment.size, shares * tile), 1L) * tile) : span;
}
