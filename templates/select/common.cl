// What all select kernels share. CLS_PARAMS ends with the results: cls_kept, cls_rejected and cls_out_count.
// The prelude supplies the switch CLS_PARTITION, which asks for the rejected elements too.

// A partition has a second count, of the rejected elements.
CLS_INLINE void cls_write_count(long kept, CLS_PARAMS) {
  cls_out_count[0] = kept;
  if (CLS_PARTITION) cls_out_count[1] = cls_n - kept;
}
