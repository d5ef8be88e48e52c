// Folds a few values from left to right: those of the ranks.
CLS_KERNEL(1)
void CLS_NAME(in_order)(global cls_value* out, long out_offset, global const cls_value* values, long count,
                        CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  cls_value total = values[0];
  for (long k = 1; k < count; ++k) total = cls_combine(total, values[k], CLS_ARGS);
  out[out_offset] = total;
  CLS_LEAVE();
}
