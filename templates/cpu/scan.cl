// Scan on a CPU, in two launches over blocks of CLS_ITEMS indices. The blocks after the first `lead` are dealt into a
// share for each worker. While worker 0 finishes the lead, the others total all shares but the last; then each worker
// finishes one share. The blocks are fixed, so the bits depend on neither the workers nor the lead.

// Visits `length` indices: adds them to the block's `total`, and with `emits` gives their items, the last as `item`.
// A run is scanned apart from what precedes it, so the serial chain has one operation a run, not one an element.
CLS_INLINE void cls_visit_run(long first, int length, cls_value carry, cls_partial* total, cls_value* item, cls_visit visit, bool emits, cls_value last, CLS_PARAMS) {
  const cls_value before = *item;
  cls_partial run;
#pragma unroll
  for (int k = 0; k < CLS_UNROLL; ++k) {
    if (k == length) break;
    const cls_partial element = cls_element(first + k, visit, CLS_ARGS);
    run = k == 0 ? element : cls_join(run, element, CLS_ARGS);
    if (k == length - 1) *total = cls_join(*total, run, CLS_ARGS);
    if (!emits) continue;
    const cls_value previous = *item;
    // The run's last item comes from the total, so that a block's last item is exactly the next block's carry.
    *item = k == length - 1 ? cls_extend(carry, *total, CLS_ARGS) : cls_extend(before, run, CLS_ARGS);
    cls_emit(first + k, *item, previous, cls_has_start(element), last, CLS_ARGS);
  }
}

// Returns the block's total, which is kept apart from `carry` so that a float sum does not stall.
CLS_INLINE cls_partial cls_visit_block(long block, cls_value carry, cls_visit visit, cls_value last, CLS_PARAMS) {
  const bool emits = visit != CLS_FIRST_VISIT;
  const long end = min((block + 1) * CLS_ITEMS, cls_n);
  cls_partial total = cls_empty(CLS_ARGS);
  cls_value item = carry;
  long i = block * CLS_ITEMS;
  for (; i + CLS_UNROLL <= end; i += CLS_UNROLL) cls_visit_run(i, CLS_UNROLL, carry, &total, &item, visit, emits, last, CLS_ARGS);
  for (; i < end; ++i) cls_visit_run(i, 1, carry, &total, &item, visit, emits, last, CLS_ARGS);
  return total;
}

CLS_INLINE long cls_first_block(long share, long lead, CLS_PARAMS) {
  return lead + cls_share_begin((cls_n + CLS_ITEMS - 1) / CLS_ITEMS - lead, share, get_global_size(0));
}

// With CLS_LAST_ITEM there is no lead, and all shares are totalled. `totals` is null if the lead is everything.
CLS_KERNEL(1) void CLS_NAME(lead)(global cls_partial* totals, long lead, CLS_PARAMS) {
  if (cls_n < 0) return;
  const long worker = get_global_id(0);
  const cls_value neutral = cls_neutral(CLS_ARGS);
  if (worker == 0) cls_stage_neutral(CLS_ARGS);
  if (worker == 0 && !CLS_LAST_ITEM) {
    cls_value carry = neutral;
    for (long block = 0; block < lead; ++block) {
      const cls_partial total = cls_visit_block(block, carry, CLS_ONLY_VISIT, neutral, CLS_ARGS);
      if (totals) totals[block] = total;
      carry = cls_extend(carry, total, CLS_ARGS);
    }
    return;
  }
  const long share = CLS_LAST_ITEM ? worker : worker - 1;
  const long end = cls_first_block(share + 1, lead, CLS_ARGS);
  for (long block = cls_first_block(share, lead, CLS_ARGS); block < end; ++block) {
    totals[block] = cls_visit_block(block, neutral, CLS_FIRST_VISIT, neutral, CLS_ARGS);
  }
}

CLS_INLINE cls_value cls_item_before(long block, global const cls_partial* totals, CLS_PARAMS) {
  cls_value item = cls_neutral(CLS_ARGS);
  for (long earlier = 0; earlier < block; ++earlier) item = cls_extend(item, totals[earlier], CLS_ARGS);
  return item;
}

CLS_KERNEL(1) void CLS_NAME(rest)(global const cls_partial* totals, long lead, CLS_PARAMS) {
  if (cls_n < 0) return;
  const long worker = get_global_id(0), workers = get_global_size(0);
  const long begin = cls_first_block(worker, lead, CLS_ARGS), end = cls_first_block(worker + 1, lead, CLS_ARGS);
  const cls_value last = cls_item_before(CLS_LAST_ITEM ? cls_first_block(workers, lead, CLS_ARGS) : 0, totals, CLS_ARGS);
  const bool was_totalled = CLS_LAST_ITEM || worker < workers - 1;
  cls_value carry = cls_item_before(begin, totals, CLS_ARGS);
  for (long block = begin; block < end; ++block) {
    const cls_partial total = cls_visit_block(block, carry, was_totalled ? CLS_SECOND_VISIT : CLS_ONLY_VISIT, last, CLS_ARGS);
    carry = cls_extend(carry, total, CLS_ARGS);
  }
}
