// The test of a tile's elements, on a GPU.
#include "block/load.cl"
#include "select/sieve.cl"

// Loads this work-item's elements. If `tests`, returns the rows whose elements are kept.
CLS_INLINE uint cls_read_rows(cls_element* elements, long base, bool tests, CLS_PARAMS) {
  const long first = base + get_local_id(0);
  uint rows = 0;
  if (cls_is_plain_stretch(base, CLS_TILE, CLS_ARGS)) {
    CLS_LOAD(elements, CLS_GROUP_SIZE, cls_element_at(first + ahead, CLS_ARGS))
    CLS_FOR_ROWS(row) {
      if (tests && cls_test(first + row * CLS_GROUP_SIZE, CLS_ARGS)) rows |= 1u << row;
    }
  } else {
    const int left = cls_filled(base, cls_n) - (int)get_local_id(0);
    CLS_LOAD(elements, CLS_GROUP_SIZE, cls_element_at(ahead < left ? first + ahead : base, CLS_ARGS))
    const int filled_rows = (left + CLS_GROUP_SIZE - 1) / CLS_GROUP_SIZE;
#pragma unroll 4
    for (int row = 0; row < filled_rows; ++row) {
      if (tests && cls_keeps(first + row * CLS_GROUP_SIZE, CLS_ARGS)) rows |= 1u << row;
    }
  }
  return rows;
}
