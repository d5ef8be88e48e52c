// A radix pass over the long segments, in the three launches of sort/three_pass.cl, with their pieces as the shares.
// The scan runs through all segments, and a piece then takes differences within its own.
#include "sort/segments.cl"
#include "sort/tile.cl"

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(count_pieces)(global cls_count* table, long pass, CLS_KERNEL_PARAMS) {
  local uint counts[CLS_BINS];
  CLS_ENTER();
  const uint id = get_local_id(0), pieces = cls_pieces(CLS_ARGS);
  if (cls_group() >= pieces) return;
  CLS_FOR_OWN_UNITS(unit, cls_group(), pieces) {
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
    if (cls_owns_bin()) table[(long)unit * CLS_BINS + id] = counts[id];
    CLS_RECONVERGE();
  }
  CLS_LEAVE();
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(scan_pieces)(global cls_count* table, CLS_KERNEL_PARAMS) {
  local cls_count_group_storage partials;
  CLS_ENTER();
  cls_scan_column(table + cls_group(), cls_pieces(CLS_ARGS), partials, CLS_ARGS);
  CLS_LEAVE();
}

CLS_INLINE void cls_move_piece(local cls_sort_storage* tile, global const cls_count* table, uint unit, int pass,
                               CLS_PARAMS) {
  const cls_leg leg = cls_leg_of(unit, pass, CLS_TILE, CLS_ARGS);
  const int bin = get_local_id(0);
  const cls_count total = cls_owns_bin() ? cls_keys_between(table, leg.first, leg.further, bin) : 0;
  cls_count next = leg.target + (cls_owns_bin() ? cls_keys_between(table, leg.first, unit, bin) : 0);
  next += cls_count_scan_group(tile->partials, total, CLS_ARGS);
  cls_n = leg.end;  // To a tile, that is where the keys end.
  long base = leg.begin;
  do {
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
