// Scan on a CPU, in two launches over blocks of CLS_ITEMS indices. The blocks after the first `lead` are dealt into a
// share for each worker. While worker 0 finishes the lead, the others total all shares but the last; then each worker
// finishes one share. The blocks are fixed, so the bits depend on neither the workers nor the lead.

#define CLS_RUN 8                                // The flags of a run fill a ulong.
#define CLS_BATCHES (sizeof(cls_value) <= 4096)  // Those of wider values would fill the stack.

// Where the scan of a block stands. The total is not a cls_partial, which Clang would keep packed in one register.
typedef struct {
  cls_value carry;  // The item before the block.
  cls_value total;  // Of the block so far. Kept apart from the carry, so that a float sum does not stall.
  cls_value item;   // The latest.
  cls_value last;
  bool has_start;
  bool emits;
  bool has_carry;
} cls_progress;

// A run is scanned apart from what precedes it, so the serial chain has one operation a run, not one an element.
// `starts` is null if no segment starts in it. With CLS_ROUNDS, a run that `opens` its block has one element.
CLS_INLINE void cls_scan_run(cls_progress* at, long first, int length, const cls_value* values, const uchar* starts,
                             bool opens, CLS_PARAMS) {
  const cls_value before = at->item;
  cls_value run = values[0];
  bool has_start = false;
#pragma unroll
  for (int k = 0; k < CLS_RUN; ++k) {
    if (k >= length) continue;  // With `break`, the loop is not unrolled.
    const bool starts_here = starts && starts[k], is_last = k == length - 1;
    has_start |= starts_here;
    if (k > 0) run = cls_combine(run, values[k], starts_here, CLS_ARGS);
    if (is_last) {
      at->total = cls_counts(!opens) ? cls_combine(at->total, run, has_start, CLS_ARGS) : run;
      at->has_start |= has_start;
    }
    if (!at->emits) continue;
    const cls_value previous = at->item;
    // The run's last item comes from the total, so that a block's last item is exactly the next block's carry.
    at->item = !is_last                    ? cls_combine(before, run, has_start, CLS_ARGS)
               : cls_counts(at->has_carry) ? cls_combine(at->carry, at->total, at->has_start, CLS_ARGS)
                                           : at->total;
    cls_emit(first + k, at->item, previous, starts_here, at->last, CLS_ARGS);
  }
}

// Reads CLS_UNROLL elements, then scans them by runs. A long batch finds its segment starts with vector instructions,
// and the many runs that hold none cost what they do in a plain scan.
CLS_INLINE void cls_scan_batch(cls_progress* at, long first, cls_visit visit, CLS_PARAMS) {
  cls_value values[CLS_UNROLL];
  union {
    uchar at[CLS_UNROLL];
    ulong in_run[CLS_UNROLL / CLS_RUN];
  } starts;
#if CLS_UNROLL > CLS_RUN
  CLS_LOOP_HINT(vectorize(enable) unroll(disable))
#else
#pragma unroll
#endif
  for (int k = 0; k < CLS_UNROLL; ++k) {
    CLS_ASSUME(first + k > 0);
    CLS_ASSUME(first + k != 0);
    const cls_partial element = cls_element(first + k, visit, CLS_ARGS);
    values[k] = element.value;
    starts.at[k] = cls_has_start(element);
  }
#pragma unroll 1
  for (int k = 0; k < CLS_UNROLL; k += CLS_RUN) {
    if (CLS_SEGMENTED && starts.in_run[k / CLS_RUN] != 0) {
      cls_scan_run(at, first + k, CLS_RUN, values + k, starts.at + k, false, CLS_ARGS);
    } else {
      cls_scan_run(at, first + k, CLS_RUN, values + k, 0, false, CLS_ARGS);
    }
  }
}

// Returns the block's total. Index 0 is kept out of the batches, since a snippet's `i == 0 ||` would stop them from
// vectorising. With CLS_ROUNDS so is each block's first, which has no total to join.
CLS_INLINE cls_partial cls_visit_block(long block, cls_value carry, cls_visit visit, cls_value last, CLS_PARAMS) {
  cls_progress at = {
      carry, cls_neutral(CLS_ARGS), carry, last, false, visit != CLS_FIRST_VISIT, cls_is_preceded(block, CLS_ARGS)};
  const long begin = block * CLS_ITEMS, end = min(begin + CLS_ITEMS, cls_n);
  if (CLS_IS_INTEGER && !CLS_SEGMENTED && !at.emits) {  // Any grouping gives the same bits, and this one vectorises.
    for (long i = begin; i < end; ++i) at.total = cls_extend(at.total, cls_element(i, visit, CLS_ARGS), CLS_ARGS);
    return cls_make_partial(at.total, false);
  }
  for (long first = begin; first < end; first += CLS_UNROLL) {
    if (CLS_BATCHES && first > (CLS_ROUNDS ? begin : 0) && first + CLS_UNROLL <= end) {
      cls_scan_batch(&at, first, visit, CLS_ARGS);
      continue;
    }
    for (long i = first; i < min(first + CLS_UNROLL, end); ++i) {
      const cls_partial element = cls_element(i, visit, CLS_ARGS);
      const uchar starts = cls_has_start(element);
      cls_scan_run(&at, i, 1, &element.value, &starts, i == begin, CLS_ARGS);
    }
  }
  return cls_make_partial(at.total, at.has_start);
}

CLS_INLINE long cls_first_block(long share, long lead, CLS_PARAMS) {
  return lead + cls_share_begin((cls_n + CLS_ITEMS - 1) / CLS_ITEMS - lead, share, get_global_size(0));
}

// With CLS_LAST_ITEM there is no lead, and all shares are totalled. There are no `totals` if the lead is everything.
CLS_KERNEL(1) void CLS_NAME(lead)(global cls_partial* totals, long lead, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long worker = get_global_id(0);
  const cls_value neutral = cls_neutral(CLS_ARGS);
  if (worker == 0) cls_stage_neutral(CLS_ARGS);
  if (worker == 0 && !CLS_LAST_ITEM) {
    cls_value carry = cls_initial(CLS_ARGS);
    for (long block = 0; block < lead; ++block) {
      const cls_partial total = cls_visit_block(block, carry, CLS_ONLY_VISIT, neutral, CLS_ARGS);
      if (lead * CLS_ITEMS < cls_n) totals[block] = total;
      carry = cls_extend_if(cls_is_preceded(block, CLS_ARGS), carry, total, CLS_ARGS);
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
  cls_value item = cls_initial(CLS_ARGS);
  for (long earlier = 0; earlier < block; ++earlier)
    item = cls_extend_if(cls_is_preceded(earlier, CLS_ARGS), item, totals[earlier], CLS_ARGS);
  return item;
}

CLS_KERNEL(1) void CLS_NAME(rest)(global const cls_partial* totals, long lead, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long worker = get_global_id(0), workers = get_global_size(0);
  const long begin = cls_first_block(worker, lead, CLS_ARGS), end = cls_first_block(worker + 1, lead, CLS_ARGS);
  const cls_value last =
      cls_item_before(CLS_LAST_ITEM ? cls_first_block(workers, lead, CLS_ARGS) : 0, totals, CLS_ARGS);
  if (CLS_ACROSS && worker == 0) cls_stage_neutral(CLS_ARGS);  // Then `lead` does not run.
  const bool was_totalled = CLS_LAST_ITEM || worker < workers - 1;
  cls_value carry = cls_item_before(begin, totals, CLS_ARGS);
  for (long block = begin; block < end; ++block) {
    const cls_partial total =
        cls_visit_block(block, carry, was_totalled ? CLS_SECOND_VISIT : CLS_ONLY_VISIT, last, CLS_ARGS);
    carry = cls_extend_if(cls_is_preceded(block, CLS_ARGS), carry, total, CLS_ARGS);
  }
}
