// Map on a CPU: each work-item loops over one contiguous chunk, a multiple of CLS_MAP_ITEMS long.
void cls_apply(long i, CLS_PARAMS);

CLS_KERNEL(1) void CLS_NAME(map)(long start, long stride, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long tiles = (cls_n + CLS_MAP_ITEMS - 1) / CLS_MAP_ITEMS;
  const long worker = get_global_id(0), workers = get_global_size(0);
  const long begin = cls_even_share(tiles, worker, workers) * CLS_MAP_ITEMS;
  const long end = min(cls_even_share(tiles, worker + 1, workers) * CLS_MAP_ITEMS, cls_n);
  if (stride == 1) {
    // Left to itself, Clang avoids 512-bit instructions.
    CLS_LOOP_HINT(vectorize_width(16))
    for (long i = start + begin; i < start + end; ++i) cls_apply(i, CLS_ARGS);
  } else {
    for (long k = begin; k < end; ++k) cls_apply(start + k * stride, CLS_ARGS);
  }
}
