// For a scan whose outputs overwrite only the inputs of indices at most CLS_EDGE away. If each tile is read whole
// before it is written, only the elements that near to its two *edges* are in danger. An earlier launch saves those.
// The prelude supplies CLS_EDGE, which is 0 for any other scan; and otherwise the arrays of the staged path.
#include "block/tile.cl"
#include "scan/common.cl"

#if CLS_EDGE > 0
// How many slots of a tile lie between its edges, and how many are saved.
#define CLS_INNER (CLS_TILE > 2 * CLS_EDGE ? CLS_TILE - 2 * CLS_EDGE : 0)
#define CLS_SAVED (CLS_TILE - CLS_INNER)

// A single tile has no neighbour.
CLS_INLINE long cls_saved_count(long count) { return count > CLS_TILE ? cls_tiles(count) * CLS_SAVED : 0; }
CLS_INLINE bool cls_is_saved(int slot, long count) {
  return (slot < CLS_EDGE || slot >= CLS_EDGE + CLS_INNER) && count > CLS_TILE;
}

CLS_INLINE cls_partial cls_saved_element(long base, int slot, CLS_PARAMS) {
  return cls_staged_element(base / CLS_TILE * CLS_SAVED + (slot < CLS_EDGE ? slot : slot - CLS_INNER), CLS_ARGS);
}

// Each group takes an even share.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(edges)(CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long count = cls_saved_count(cls_n), end = cls_even_share(count, cls_group() + 1, cls_groups());
  for (long at = cls_even_share(count, cls_group(), cls_groups()) + get_local_id(0); at < end; at += CLS_GROUP_SIZE) {
    const int place = at % CLS_SAVED;
    const long i = at / CLS_SAVED * CLS_TILE + (place < CLS_EDGE ? place : place + CLS_INNER);
    if (i < cls_n) cls_stage_element(at, cls_evaluate(i, CLS_ARGS), CLS_ARGS);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
#endif

// A work-item's element in the row that begins `ahead` of the tile. Most rows are known to have no saved one.
CLS_INLINE cls_partial cls_element_in_row(long base, int ahead, cls_visit visit, CLS_PARAMS) {
#if CLS_EDGE > 0
  const int slot = ahead + get_local_id(0);
  if ((ahead < CLS_EDGE || ahead + CLS_GROUP_SIZE > CLS_EDGE + CLS_INNER) && cls_is_saved(slot, cls_n))
    return cls_saved_element(base, slot, CLS_ARGS);
#endif
  const long first = base + get_local_id(0);
  return cls_element(first + ahead, visit, CLS_ARGS);
}

#if CLS_COPIES_TILES
// A CPU's worker writes as it reads. So it first copies a tile's elements to a place of its own, after the saved ones,
// which stays in its cache. Returns the cls_copy_shift with which cls_element finds them.
CLS_INLINE long cls_copy_tile(long base, CLS_PARAMS) {
  const long copy = cls_saved_count(cls_n) + get_global_id(0) * CLS_TILE;
  const int filled = cls_filled(base, cls_n), edge = cls_n > CLS_TILE ? CLS_EDGE : 0;
  const int head = min(edge, filled), tail = max(min(CLS_TILE - edge, filled), head);
  for (int slot = 0; slot < head; ++slot)
    cls_stage_element(copy + slot, cls_saved_element(base, slot, CLS_ARGS), CLS_ARGS);
  for (long slot = head; slot < tail; ++slot)
    cls_stage_element(copy + slot, cls_evaluate(base + slot, CLS_ARGS), CLS_ARGS);
  for (int slot = tail; slot < filled; ++slot)
    cls_stage_element(copy + slot, cls_saved_element(base, slot, CLS_ARGS), CLS_ARGS);
  return copy - base;
}
#endif
