// The test of each element, which runs use too. The prelude supplies CLS_INPUT, a pointer to the first cls_element; the
// switch CLS_KEEPS_FIRST, which exempts index 0 from the test; and this hook.
bool cls_test(long i, CLS_PARAMS);

CLS_INLINE cls_element cls_element_at(long i, CLS_PARAMS) { return ((global const cls_element*)CLS_INPUT)[i]; }

// Whether all of these indices exist and take the test, so that a loop over them needs no guard.
CLS_INLINE bool cls_is_plain_stretch(long begin, long length, CLS_PARAMS) {
  return begin + length <= cls_n && !(CLS_KEEPS_FIRST && begin == 0);
}

CLS_INLINE bool cls_keeps(long i, CLS_PARAMS) { return (CLS_KEEPS_FIRST && i == 0) || cls_test(i, CLS_ARGS); }
