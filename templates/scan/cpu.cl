// Scan on a CPU, in two launches. The tiles after the first `lead` are dealt into a share for each worker. While worker
// 0 finishes the lead, the others total all shares but the last; then each worker finishes one share.
#include "scan/cpu_tile.cl"

CLS_INLINE long cls_first_tile(long share, long lead, CLS_PARAMS) {
  return lead + cls_even_share(cls_divide_up(cls_n, CLS_ITEMS) - lead, share, get_global_size(0));
}

// The host has chosen the lead for the capacity.
CLS_INLINE long cls_fitted_lead(long lead, CLS_PARAMS) {
  const long tiles = cls_divide_up(cls_n, CLS_ITEMS), workers = get_global_size(0);
  return CLS_IS_COUNTED ? min(lead, workers == 1 ? tiles : tiles / (workers + 1)) : lead;
}

// With CLS_LAST_ITEM there is no lead, and all shares are totalled. There are no `totals` if the lead is everything.
CLS_KERNEL(1) void CLS_NAME(lead)(global cls_partial* totals, long lead, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  lead = cls_fitted_lead(lead, CLS_ARGS);
  const long worker = get_global_id(0);
  const cls_value neutral = cls_neutral(CLS_ARGS);
  if (worker == 0) cls_stage_neutral(CLS_ARGS);
  if (worker == 0 && !CLS_LAST_ITEM) {
    cls_value carry = cls_initial(CLS_ARGS);
    for (long tile = 0; tile < lead; ++tile) {
      const cls_partial total = cls_visit_tile(tile, carry, CLS_ONLY_VISIT, neutral, CLS_ARGS);
      if (lead * CLS_ITEMS < cls_n) totals[tile] = total;
      carry = cls_extend_if(cls_is_preceded(tile, CLS_ARGS), carry, total, CLS_ARGS);
    }
    return;
  }
  const long share = CLS_LAST_ITEM ? worker : worker - 1;
  const long end = cls_first_tile(share + 1, lead, CLS_ARGS);
  for (long tile = cls_first_tile(share, lead, CLS_ARGS); tile < end; ++tile) {
    totals[tile] = cls_visit_tile(tile, neutral, CLS_FIRST_VISIT, neutral, CLS_ARGS);
  }
}

CLS_INLINE cls_value cls_item_before(long tile, global const cls_partial* totals, CLS_PARAMS) {
  cls_value item = cls_initial(CLS_ARGS);
  for (long earlier = 0; earlier < tile; ++earlier)
    item = cls_extend_if(cls_is_preceded(earlier, CLS_ARGS), item, totals[earlier], CLS_ARGS);
  return item;
}

CLS_KERNEL(1) void CLS_NAME(rest)(global const cls_partial* totals, long lead, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  lead = cls_fitted_lead(lead, CLS_ARGS);
  const long worker = get_global_id(0), workers = get_global_size(0);
  const long begin = cls_first_tile(worker, lead, CLS_ARGS), end = cls_first_tile(worker + 1, lead, CLS_ARGS);
  const cls_value last = cls_item_before(CLS_LAST_ITEM ? cls_first_tile(workers, lead, CLS_ARGS) : 0, totals, CLS_ARGS);
  if (CLS_IS_PART && worker == 0) cls_stage_neutral(CLS_ARGS);  // Then `lead` does not run.
  const bool was_totalled = CLS_LAST_ITEM || worker < workers - 1;
  cls_value carry = cls_item_before(begin, totals, CLS_ARGS);
  for (long tile = begin; tile < end; ++tile) {
    const cls_partial total =
        cls_visit_tile(tile, carry, was_totalled ? CLS_SECOND_VISIT : CLS_ONLY_VISIT, last, CLS_ARGS);
    carry = cls_extend_if(cls_is_preceded(tile, CLS_ARGS), carry, total, CLS_ARGS);
  }
}
