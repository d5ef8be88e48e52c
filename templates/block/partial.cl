// Generic. An *operator* is what a prefix P must supply to be reduced or scanned: the type P_value; these two
// functions; the switch P_rounds, for floats; and the switch P_is_segmented, with the type P_flag.
// The neutral is only ever a left operand of a result that is used, so an operator may carry a field of `b` along.
CLS_OF(value) CLS_OF(neutral)(CLS_PARAMS);
CLS_OF(value) CLS_OF(combine)(CLS_OF(value) a, CLS_OF(value) b, bool b_has_start, CLS_PARAMS);

// A *partial* is the result for a stretch of indices, and whether a segment starts within it.
typedef struct {
  CLS_OF(value) value;
#if CLS_OF(is_segmented)
  CLS_OF(flag) has_start;  // As wide as the padding would be, which NVIDIA's compiler copies through memory.
#endif
} CLS_OF(partial);

CLS_INLINE CLS_OF(partial) CLS_OF(make_partial)(CLS_OF(value) value, bool has_start) {
  CLS_OF(partial) partial;
  partial.value = value;
#if CLS_OF(is_segmented)
  partial.has_start = has_start;
#endif
  return partial;
}

CLS_INLINE bool CLS_OF(has_start)(CLS_OF(partial) partial) {
#if CLS_OF(is_segmented)
  return partial.has_start;
#else
  return false;
#endif
}

CLS_INLINE CLS_OF(partial) CLS_OF(empty)(CLS_PARAMS) { return CLS_OF(make_partial)(CLS_OF(neutral)(CLS_ARGS), false); }

// Carries a finished item across the stretch that follows it.
CLS_INLINE CLS_OF(value) CLS_OF(extend)(CLS_OF(value) item, CLS_OF(partial) stretch, CLS_PARAMS) {
  return CLS_OF(combine)(item, stretch.value, CLS_OF(has_start)(stretch), CLS_ARGS);
}

CLS_INLINE CLS_OF(partial) CLS_OF(join)(CLS_OF(partial) earlier, CLS_OF(partial) later, CLS_PARAMS) {
  return CLS_OF(make_partial)(CLS_OF(extend)(earlier.value, later, CLS_ARGS),
                              CLS_OF(has_start)(earlier) | CLS_OF(has_start)(later));
}

// Whether to combine with a value that is only the neutral unless something precedes. With floats a neutral is seldom
// exact: 0 + -0 is 0, and fmax(-INFINITY, NAN) is no NaN. Other types are spared the test.
CLS_INLINE bool CLS_OF(must_combine)(bool is_preceded) { return !CLS_OF(rounds) || is_preceded; }

CLS_INLINE CLS_OF(value) CLS_OF(extend_if)(bool is_preceded, CLS_OF(value) item, CLS_OF(partial) stretch, CLS_PARAMS) {
  return CLS_OF(must_combine)(is_preceded) ? CLS_OF(extend)(item, stretch, CLS_ARGS) : stretch.value;
}

CLS_INLINE CLS_OF(partial)
    CLS_OF(join_if)(bool is_preceded, CLS_OF(partial) earlier, CLS_OF(partial) later, CLS_PARAMS) {
  return CLS_OF(must_combine)(is_preceded) ? CLS_OF(join)(earlier, later, CLS_ARGS) : later;
}

// A value as the words of 32 bits that pass between work-items.
typedef union {
  uint words[(sizeof(CLS_OF(value)) + 3) / 4];
  CLS_OF(value) value;
} CLS_OF(words);
