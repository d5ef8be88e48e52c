// What all reduction kernels share. The prelude supplies an operator with the prefix cls, and this hook.
cls_value cls_map(long i, CLS_PARAMS);

CLS_INLINE cls_value cls_reduce(cls_value a, cls_value b, CLS_PARAMS) { return cls_combine(a, b, false, CLS_ARGS); }

// Folds a few values from left to right.
CLS_KERNEL(1)
void CLS_NAME(in_order)(global cls_value* out, long out_offset, global const cls_value* values, long count,
                        CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  cls_value total = values[0];
  for (long k = 1; k < count; ++k) total = cls_reduce(total, values[k], CLS_ARGS);
  out[out_offset] = total;
  CLS_LEAVE();
}
