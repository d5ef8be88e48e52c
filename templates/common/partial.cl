// The partial results of a scan, of the user's values or of the library's own counts.
// Needs cls_value and these two functions; CLS_SEGMENTED, with CLS_FLAG, CLS_ACROSS and CLS_ROUNDS may be left
// undefined. The neutral is only ever a left operand of a result that is used, so an operator may carry a field of `b`
// along.
cls_value cls_neutral(CLS_PARAMS);
cls_value cls_combine(cls_value a, cls_value b, bool b_has_start, CLS_PARAMS);

// The result for a stretch of indices, and whether a segment starts within it.
typedef struct {
  cls_value value;
#if CLS_SEGMENTED
  CLS_FLAG has_start;  // As wide as the padding would be, which NVIDIA's compiler copies through memory.
#endif
} cls_partial;

CLS_INLINE cls_partial cls_make_partial(cls_value value, bool has_start) {
  cls_partial partial;
  partial.value = value;
#if CLS_SEGMENTED
  partial.has_start = has_start;
#endif
  return partial;
}

CLS_INLINE bool cls_has_start(cls_partial partial) {
#if CLS_SEGMENTED
  return partial.has_start;
#else
  return false;
#endif
}

CLS_INLINE cls_partial cls_empty(CLS_PARAMS) { return cls_make_partial(cls_neutral(CLS_ARGS), false); }

// Carries a finished item across the stretch that follows it.
CLS_INLINE cls_value cls_extend(cls_value item, cls_partial stretch, CLS_PARAMS) {
  return cls_combine(item, stretch.value, cls_has_start(stretch), CLS_ARGS);
}

CLS_INLINE cls_partial cls_join(cls_partial earlier, cls_partial later, CLS_PARAMS) {
  return cls_make_partial(cls_extend(earlier.value, later, CLS_ARGS), cls_has_start(earlier) | cls_has_start(later));
}

// Whether to combine with a value that is only the neutral unless something precedes. With floats (CLS_ROUNDS) a
// neutral is seldom exact: 0 + -0 is 0, and fmax(-INFINITY, NAN) is no NaN. Other types are spared the test.
CLS_INLINE bool cls_counts(bool is_preceded) {
#if CLS_ROUNDS
  return is_preceded;
#else
  return true;
#endif
}

CLS_INLINE cls_value cls_extend_if(bool is_preceded, cls_value item, cls_partial stretch, CLS_PARAMS) {
  return cls_counts(is_preceded) ? cls_extend(item, stretch, CLS_ARGS) : stretch.value;
}

CLS_INLINE cls_partial cls_join_if(bool is_preceded, cls_partial earlier, cls_partial later, CLS_PARAMS) {
  return cls_counts(is_preceded) ? cls_join(earlier, later, CLS_ARGS) : later;
}

// Whether any element, on any rank, comes before this index, block or tile.
CLS_INLINE bool cls_is_preceded(long position, CLS_PARAMS) {
#if CLS_ACROSS
  if (cls_part > 0) return true;
#endif
  return position > 0;
}

// In a scan across ranks, cls_rank_totals has the result up to the end of each of cls_parts parts, of which this is
// number cls_part. It is null while the part's own total is being found.
#define CLS_ITEM_AFTER_PART(part) (((global const cls_partial*)cls_rank_totals)[part].value)

// The item before index 0.
CLS_INLINE cls_value cls_initial(CLS_PARAMS) {
#if CLS_ACROSS
  if (cls_part > 0) return CLS_ITEM_AFTER_PART(cls_part - 1);
#endif
  return cls_neutral(CLS_ARGS);
}
