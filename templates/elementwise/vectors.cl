// Map of narrow elements on a GPU: as the ordinary one, but each slot of a tile is a vector.
#include "block/tile.cl"
#include "block/vector_loads.cl"

void cls_apply_to_vectors(cls_vectors* vectors, int k, CLS_PARAMS);

CLS_INLINE void cls_map_vectors(long tile, long start, CLS_PARAMS) {
  const long base = tile * CLS_TILE * CLS_VECTOR, end = min(base + CLS_TILE * CLS_VECTOR, cls_n);
  if (end - base == CLS_TILE * CLS_VECTOR && cls_is_aligned(start, CLS_ARGS)) {
    const long first = start + base + get_local_id(0) * CLS_VECTOR;
    cls_vectors rows[CLS_ITEMS];
    CLS_FOR_ROWS(row) cls_load_vectors(rows + row, first + row * CLS_GROUP_SIZE * CLS_VECTOR, CLS_ARGS);
    CLS_FOR_ROWS(row) {
#pragma unroll
      for (int k = 0; k < CLS_VECTOR; ++k) cls_apply_to_vectors(rows + row, k, CLS_ARGS);
      cls_store_vectors(rows + row, first + row * CLS_GROUP_SIZE * CLS_VECTOR, CLS_ARGS);
    }
  } else {
#pragma unroll 4
    for (long k = base + get_local_id(0); k < end; k += CLS_GROUP_SIZE) cls_apply(start + k, CLS_ARGS);
  }
}

// Its name stays, since a user's preamble may have taken any other.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(runs)(long start, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long tiles = cls_divide_up(cls_n, CLS_TILE * CLS_VECTOR);
  if (cls_is_spare(tiles)) return;
  CLS_FOR_OWN_TILES(tile, tiles) cls_map_vectors(tile, start, CLS_ARGS);
  CLS_LEAVE();
}
