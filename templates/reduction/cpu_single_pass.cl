// Reduction on a CPU in one launch, since a second would wake all threads again. The worker that ends last folds the
// partials. All have been posted by then, so it waits for no other.
#include "reduction/cpu.cl"
#define CLS_PREFIX cls
#include "block/post.cl"
#undef CLS_PREFIX

// A single tile needs no states.
CLS_KERNEL(1)
void CLS_NAME(whole)(global cls_value* out, long out_offset, global ulong* words, long epoch, long start, long stride,
                     CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const cls_tile_states states = {words, epoch};
  const long worker = get_global_id(0), workers = get_global_size(0), end = cls_first_tile(worker + 1, CLS_ARGS);
  for (long tile = cls_first_tile(worker, CLS_ARGS); tile < end; ++tile) {
    const cls_value partial = cls_partial_of(tile, start, stride, CLS_ARGS);
    if (cls_extent <= CLS_ITEMS) {
      out[out_offset] = partial;
      return;
    }
    cls_post_state(states, tile, CLS_TOTAL, partial);
  }
  if (cls_draw_ticket(states, workers) < workers - 1) return;
  cls_value totals[CLS_ACCUMULATORS];
  cls_clear(totals, CLS_ARGS);
  for (long tile = 0; tile < cls_partial_count(CLS_ARGS); ++tile) {
    cls_value partial;
    while (cls_peek_state(states, tile, &partial) == 0) continue;
    cls_add_partial(totals, tile, partial, CLS_ARGS);
  }
  out[out_offset] = cls_fold_partials(totals, CLS_ARGS);
}
