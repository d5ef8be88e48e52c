// Map on a GPU: a tile to each group, and CLS_MAP_ITEMS indices, a group's width apart, to each work-item.
void cls_apply(long i, CLS_PARAMS);

#define CLS_MAP_TILE (CLS_MAP_GROUP_SIZE * CLS_MAP_ITEMS)

CLS_INLINE void cls_map_tile(long base, long start, long stride, CLS_PARAMS) {
  const long first = base + get_local_id(0);
  if (stride == 1 && base + CLS_MAP_TILE <= cls_n) {
    // With no test between them, all of a work-item's loads can be in flight at once.
#pragma unroll
    for (int row = 0; row < CLS_MAP_ITEMS; ++row) cls_apply(start + first + row * CLS_MAP_GROUP_SIZE, CLS_ARGS);
  } else {
    const long end = min(base + CLS_MAP_TILE, cls_n);
#pragma unroll 1
    for (long k = first; k < end; k += CLS_MAP_GROUP_SIZE) cls_apply(start + k * stride, CLS_ARGS);
  }
}

CLS_KERNEL(CLS_MAP_GROUP_SIZE) void CLS_NAME(map)(long start, long stride, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long tiles = cls_divide_up(cls_n, CLS_MAP_TILE);
  if (cls_is_spare(tiles)) return;
  CLS_FOR_OWN_TILES(tile, tiles) cls_map_tile(tile * CLS_MAP_TILE, start, stride, CLS_ARGS);
  CLS_LEAVE();
}
