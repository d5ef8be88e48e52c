// A CPU worker's scan of one tile of CLS_ITEMS indices. The tiles are fixed, and the item before one is always the
// serial fold of the earlier tiles' totals. So the bits depend on neither the workers nor their timing.
#include "block/fetch_cpu.cl"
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

CLS_INLINE cls_value cls_item_from_total(const cls_progress* at, CLS_PARAMS) {
  return cls_must_combine(at->has_carry) ? cls_combine(at->carry, at->total, at->has_start, CLS_ARGS) : at->total;
}

// A *strip* of consecutive elements is scanned apart from what precedes it, so the serial chain has one operation a
// strip, not one an element. `starts` is null if no segment starts in it. With floats, a strip that `opens` its tile
// has one element.
CLS_INLINE void cls_scan_strip(cls_progress* at, long first, int length, const cls_value* values, const uchar* starts,
                               bool opens, CLS_PARAMS) {
  // The same bits either way. But floats would wait for the latest item to come out of a vector register.
  const bool joins_anew = cls_rounds && !cls_is_segmented && length > 1 && at->emits;
  const cls_value before = joins_anew ? cls_item_from_total(at, CLS_ARGS) : at->item;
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
    at->item = is_last ? cls_item_from_total(at, CLS_ARGS) : cls_combine(before, strip, has_start, CLS_ARGS);
    cls_emit(first + k, at->item, previous, starts_here, at->last, CLS_ARGS);
  }
}

// Reads CLS_BATCH elements, then scans them by strips. A long batch finds its segment starts with vector instructions,
// and the many strips that hold none cost what they do in a plain scan.
CLS_INLINE void cls_scan_batch(cls_progress* at, long first, cls_visit visit, CLS_PARAMS) {
  if (!CLS_STAGED || visit != CLS_SECOND_VISIT) cls_fetch_streams(first, CLS_BATCH, CLS_ARGS);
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
  // With one index for both loops, Clang does not know a batch to be aligned. If it did, it would make each element's
  // address with an `or`, which no load takes as an offset.
  for (long i = begin; i < end;) {
    if (CLS_HAS_BATCHES && i > (cls_rounds ? begin : 0) && i + CLS_BATCH <= end) {
      cls_scan_batch(&at, i, visit, CLS_ARGS);
      i += CLS_BATCH;
      continue;
    }
    for (const long stop = min(i + CLS_BATCH, end); i < stop; ++i) {
      const cls_partial element = cls_element(i, visit, CLS_ARGS);
      const uchar starts = cls_has_start(element);
      cls_scan_strip(&at, i, 1, &element.value, &starts, i == begin, CLS_ARGS);
    }
  }
  return cls_make_partial(at.total, at.has_start);
}
