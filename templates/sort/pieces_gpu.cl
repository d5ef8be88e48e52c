// A radix pass over the long segments, in the three launches of sort/three_pass.cl, with their pieces as the shares.
// The scan runs through all segments that have more than 2^CLS_FEW_CUTS pieces, and a piece then takes differences
// within its own. The pieces of any other segment add up its rows themselves.
#include "block/prefetch.cl"
#include "sort/segments.cl"
#include "sort/tile.cl"

// They come first. After their rows lies that of the scan's totals, and then the others'.
CLS_INLINE uint cls_scanned_pieces(CLS_PARAMS) {
  const int least_class = min(CLS_SIZE_CLASSES->piece_class + CLS_FEW_CUTS + 1, CLS_CLASSES);
  return min(CLS_SIZE_CLASSES->units_from[least_class], cls_pieces(CLS_ARGS));
}

// Goes backwards, so that it begins with the keys that the cache still has, and ends with those that are moved first.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(count_pieces)(global cls_count* table, long pass, CLS_KERNEL_PARAMS) {
  local uint counts[CLS_BINS];
  CLS_ENTER();
  const uint id = get_local_id(0), pieces = cls_pieces(CLS_ARGS);
  if (cls_group() >= pieces) return;
  CLS_FOR_OWN_UNITS(from_last, cls_group(), pieces) {
    const uint unit = pieces - 1 - from_last;
    if (cls_owns_bin()) counts[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const cls_leg leg = cls_leg_of(unit, pass, CLS_TILE, CLS_ARGS);
    for (long base = leg.begin; base < leg.end; base += CLS_TILE) {
      const int left = cls_filled(base, leg.end) - id;
      cls_key own[CLS_ITEMS];
      CLS_LOAD_PARTIAL(own, CLS_GROUP_SIZE, left, (leg.route.keys_from + base + id)[ahead], 0)
      CLS_FOR_ROWS(row) {
        if (row * CLS_GROUP_SIZE < left) atomic_inc(counts + cls_digit(own[row], pass, CLS_ARGS));
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const long row = unit + (unit >= cls_scanned_pieces(CLS_ARGS));
    if (cls_owns_bin()) table[row * CLS_BINS + id] = counts[id];
    CLS_RECONVERGE();
  }
  CLS_LEAVE();
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(scan_pieces)(global cls_count* table, CLS_KERNEL_PARAMS) {
  local cls_count_group_storage partials;
  CLS_ENTER();
  cls_scan_column(table + cls_group(), cls_scanned_pieces(CLS_ARGS), partials, CLS_ARGS);
  CLS_LEAVE();
}

// This work-item's bin: its keys in the segment's pieces before `unit`, and in all of them.
typedef struct {
  cls_count before, total;
} cls_bin_sums;

CLS_INLINE cls_bin_sums cls_sums_of(global const cls_count* table, cls_leg leg, uint unit, CLS_PARAMS) {
  const int bin = get_local_id(0);
  cls_bin_sums sums = {0, 0};
  if (!cls_owns_bin()) return sums;
  if (unit < cls_scanned_pieces(CLS_ARGS))
    return (cls_bin_sums){cls_keys_between(table, leg.first, unit, bin),
                          cls_keys_between(table, leg.first, leg.further, bin)};
#pragma unroll
  for (uint which = 0; which < 1 << CLS_FEW_CUTS; ++which) {
    const long other = leg.first + which;
    const cls_count count = table[(min(other, leg.further - 1L) + 1) * CLS_BINS + bin];
    sums.before += other < unit ? count : 0;
    sums.total += other < leg.further ? count : 0;
  }
  return sums;
}

// A group has no loads in flight while it ranks a tile, unless it asks for the next.
CLS_INLINE void cls_prefetch_leg(cls_leg leg, long base) {
  if (base >= leg.end) return;
  const uint count = cls_filled(base, leg.end);
  cls_prefetch_bytes((global const char*)(leg.route.keys_from + base), count * sizeof(cls_key));
  if (CLS_HAS_PAYLOAD && leg.route.payloads_from)
    cls_prefetch_bytes((global const char*)(leg.route.payloads_from + base), count * sizeof(cls_payload));
}

CLS_INLINE void cls_move_piece(local cls_sort_storage* tile, global const cls_count* table, uint unit, int pass,
                               CLS_PARAMS) {
  const cls_leg leg = cls_leg_of(unit, pass, CLS_TILE, CLS_ARGS);
  if (CLS_PREFETCHES) cls_prefetch_leg(leg, leg.begin);
  const cls_bin_sums sums = cls_sums_of(table, leg, unit, CLS_ARGS);
  cls_count next = leg.target + sums.before + cls_count_scan_group(tile->partials, sums.total, CLS_ARGS);
  cls_n = leg.end;  // To a tile, that is where the keys end.
  long base = leg.begin;
  do {
    if (CLS_PREFETCHES) cls_prefetch_leg(leg, base + CLS_TILE);
    next += cls_move_tile(tile, leg.route, base, next, pass, CLS_ARGS);
  } while ((base += CLS_TILE) < leg.end);
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(move_pieces)(global const cls_count* table, long pass, CLS_KERNEL_PARAMS) {
  local cls_sort_storage tile;
  CLS_ENTER();
  const uint pieces = cls_pieces(CLS_ARGS);
  if (cls_group() >= pieces) return;
  CLS_FOR_OWN_UNITS(unit, cls_group(), pieces) cls_move_piece(&tile, table, unit, pass, CLS_ARGS);
  CLS_LEAVE();
}
