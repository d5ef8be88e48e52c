// Reduction on a CPU in two launches: a partial for each tile, then their fold.
#include "reduction/cpu.cl"

CLS_KERNEL(1)
void CLS_NAME(shares)(global cls_value* out, long out_offset, long start, long stride, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long worker = get_global_id(0), end = cls_first_tile(worker + 1, CLS_ARGS);
  for (long tile = cls_first_tile(worker, CLS_ARGS); tile < end; ++tile)
    out[out_offset + tile] = cls_partial_of(tile, start, stride, CLS_ARGS);
}

CLS_KERNEL(1)
void CLS_NAME(partials)(global cls_value* out, long out_offset, global const cls_value* partials, long count,
                        CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (CLS_IS_COUNTED) count = cls_partial_count(CLS_ARGS);
  cls_value totals[CLS_ACCUMULATORS];
  cls_clear(totals, CLS_ARGS);
  for (long tile = 0; tile < count; ++tile) cls_add_partial(totals, tile, partials[tile], CLS_ARGS);
  out[out_offset] = cls_fold_partials(totals, CLS_ARGS);
}
