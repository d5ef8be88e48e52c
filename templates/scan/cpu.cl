// Scan on a CPU, in two launches over tiles of CLS_ITEMS indices. The tiles after the first `lead` are dealt into a
// share for each worker. While worker 0 finishes the lead, the others total all shares but the last; then each worker
// finishes one share. The tiles are fixed, so the bits depend on neither the workers nor the lead.
#include "scan/edges.cl"

#define CLS_STRIP 8                                  // The flags of a strip fill a ulong.
#define CLS_HAS_BATCHES (sizeof(cls_value) <= 4096)  // Those of wider values would fill the stack.

// Where the scan of a tile stands. The total is not a cls_partial, which Clang would keep packed in one register.
typedef struct {
  cls_value carry;  // The item before the tile.
  cls_value total;  // Of the tile so far. Kept apart from the carry, so that a float sum does not stall.
  cls_value item;   // The latest.
  cls_value last;
  bool has_start;
  bool emits;
  bool has_carry;
} cls_progress;

// A *strip* of consecutive elements is scanned apart from what precedes it, so the serial chain has one operation a
// strip, not one an element. `starts` is null if no segment starts in it. With floats, a strip that `opens` its tile
// has one element.
CLS_INLINE void cls_scan_strip(cls_progress* at, long first, int length, const cls_value* values, const uchar* starts,
                               bool opens, CLS_PARAMS) {
  const cls_value before = at->item;
  cls_value strip = values[0];
  bool has_start = false;
#pragma unroll
  for (int k = 0; k < CLS_STRIP; ++k) {
    if (k >= length) continue;  // With `break`, the loop is not unrolled.
    const bool starts_here = starts && starts[k], is_last = k == length - 1;
    has_start |= starts_here;
    if (k > 0) strip = cls_combine(strip, values[k], starts_here, CLS_ARGS);
    if (is_last) {
      at->total = cls_must_combine(!opens) ? cls_combine(at->total, strip, has_start, CLS_ARGS) : strip;
      at->has_start |= has_start;
    }
    if (!at->emits) continue;
    const cls_value previous = at->item;
    // The strip's last item comes from the total, so that a tile's last item is exactly the next tile's carry.
    at->item = !is_last                          ? cls_combine(before, strip, has_start, CLS_ARGS)
               : cls_must_combine(at->has_carry) ? cls_combine(at->carry, at->total, at->has_start, CLS_ARGS)
                                                 : at->total;
    cls_emit(first + k, at->item, previous, starts_here, at->last, CLS_ARGS);
  }
}

// Reads CLS_BATCH elements, then scans them by strips. A long batch finds its segment starts with vector instructions,
// and the many strips that hold none cost what they do in a plain scan.
CLS_INLINE void cls_scan_batch(cls_progress* at, long first, cls_visit visit, CLS_PARAMS) {
  cls_value values[CLS_BATCH];
  union {
    uchar at[CLS_BATCH];
    ulong in_strip[CLS_BATCH / CLS_STRIP];
  } starts;
#if CLS_BATCH > CLS_STRIP
  CLS_LOOP_HINT(vectorize(enable) unroll(disable))
#else
#pragma unroll
#endif
  for (int k = 0; k < CLS_BATCH; ++k) {
    CLS_ASSUME(first + k > 0);
    CLS_ASSUME(first + k != 0);
    const cls_partial element = cls_element(first + k, visit, CLS_ARGS);
    values[k] = element.value;
    starts.at[k] = cls_has_start(element);
  }
#pragma unroll 1
  for (int k = 0; k < CLS_BATCH; k += CLS_STRIP) {
    if (cls_is_segmented && starts.in_strip[k / CLS_STRIP] != 0) {
      cls_scan_strip(at, first + k, CLS_STRIP, values + k, starts.at + k, false, CLS_ARGS);
    } else {
      cls_scan_strip(at, first + k, CLS_STRIP, values + k, 0, false, CLS_ARGS);
    }
  }
}

// Returns the tile's total. Index 0 is kept out of the batches, since a snippet's `i == 0 ||` would stop them from
// vectorising. With floats so is each tile's first, which has no total to join.
CLS_INLINE cls_partial cls_visit_tile(long tile, cls_value carry, cls_visit visit, cls_value last, CLS_PARAMS) {
  cls_progress at = {
      carry, cls_neutral(CLS_ARGS), carry, last, false, visit != CLS_FIRST_VISIT, cls_is_preceded(tile, CLS_ARGS)};
  const long begin = tile * CLS_ITEMS, end = min(begin + CLS_ITEMS, cls_n);
#if CLS_COPIES_TILES
  cls_copy_shift = cls_copy_tile(begin, CLS_ARGS);
#endif
  if (CLS_IS_INTEGER && !cls_is_segmented && !at.emits) {  // Any grouping gives the same bits, and this one vectorises.
    for (long i = begin; i < end; ++i) at.total = cls_extend(at.total, cls_element(i, visit, CLS_ARGS), CLS_ARGS);
    return cls_make_partial(at.total, false);
  }
  for (long first = begin; first < end; first += CLS_BATCH) {
    if (CLS_HAS_BATCHES && first > (cls_rounds ? begin : 0) && first + CLS_BATCH <= end) {
      cls_scan_batch(&at, first, visit, CLS_ARGS);
      continue;
    }
    for (long i = first; i < min(first + CLS_BATCH, end); ++i) {
      const cls_partial element = cls_element(i, visit, CLS_ARGS);
      const uchar starts = cls_has_start(element);
      cls_scan_strip(&at, i, 1, &element.value, &starts, i == begin, CLS_ARGS);
    }
  }
  return cls_make_partial(at.total, at.has_start);
}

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
