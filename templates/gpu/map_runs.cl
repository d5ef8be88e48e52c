// Map of narrow elements on a GPU: as `map`, but each of a work-item's CLS_ITEMS is a run.
#define CLS_ROW (CLS_GROUP_SIZE * CLS_RUN)

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(runs)(long start, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long base = (long)cls_group() * CLS_ROW * CLS_ITEMS, end = min(base + CLS_ROW * CLS_ITEMS, cls_n);
  if (end - base == CLS_ROW * CLS_ITEMS && cls_is_aligned(start, CLS_ARGS)) {
    const long first = start + base + get_local_id(0) * CLS_RUN;
    cls_run runs[CLS_ITEMS];
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) cls_load_run(runs + row, first + row * CLS_ROW, CLS_ARGS);
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) {
      cls_run* run = runs + row;
#pragma unroll
      for (int k = 0; k < CLS_RUN; ++k) cls_apply_held(CLS_HELD_ARGS);
      cls_store_run(run, first + row * CLS_ROW, CLS_ARGS);
    }
  } else {
#pragma unroll 4
    for (long k = base + get_local_id(0); k < end; k += CLS_GROUP_SIZE) cls_apply(start + k, CLS_ARGS);
  }
  CLS_LEAVE();
}
