// What all select kernels share. CLS_PARAMS ends with the results: cls_kept, cls_rejected and cls_out_count.
// The prelude supplies CLS_INPUT, a pointer to the first cls_element; the switches CLS_PARTITION, which asks for the
// rejected elements too, and CLS_KEEPS_FIRST, which exempts index 0 from the test; and this hook.
bool cls_test(long i, CLS_PARAMS);

CLS_INLINE cls_element cls_element_at(long i, CLS_PARAMS) { return ((global const cls_element*)CLS_INPUT)[i]; }

// Whether all of these indices exist and take the test, so that a loop over them needs no guard.
CLS_INLINE bool cls_is_plain_stretch(long begin, long length, CLS_PARAMS) {
  return begin + length <= cls_n && !(CLS_KEEPS_FIRST && begin == 0);
}

// A partition has a second count, of the rejected elements.
CLS_INLINE void cls_write_count(long kept, CLS_PARAMS) {
  cls_out_count[0] = kept;
  if (CLS_PARTITION) cls_out_count[1] = cls_n - kept;
}

CLS_INLINE bool cls_keeps(long i, CLS_PARAMS) { return (CLS_KEEPS_FIRST && i == 0) || cls_test(i, CLS_ARGS); }
