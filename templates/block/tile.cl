// A *tile* is what a work-group holds at once: CLS_ITEMS *rows* of CLS_GROUP_SIZE *slots*. In each row a work-item has
// the slot `row * CLS_GROUP_SIZE + id`, so that neighbours touch neighbouring elements.
#define CLS_TILE (CLS_GROUP_SIZE * CLS_ITEMS)
#define CLS_FOR_ROWS(row) _Pragma("unroll") for (int row = 0; row < CLS_ITEMS; ++row)

CLS_INLINE long cls_tiles(long count) { return cls_divide_up(count, CLS_TILE); }
// The same, for a kernel whose plain launch has a group for each tile.
CLS_INLINE long cls_launch_tiles(long count) { return CLS_IS_COUNTED ? cls_tiles(count) : cls_groups(); }

// How many slots are filled in the tile that begins at `base`.
CLS_INLINE int cls_filled(long base, long count) { return min(count - base, (long)CLS_TILE); }

// Where a group's even share of the indices begins, if they are dealt in whole tiles.
CLS_INLINE long cls_tiles_share(long count, long group) {
  return cls_even_share(cls_tiles(count), group, cls_groups()) * CLS_TILE;
}
