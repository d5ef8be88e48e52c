// Fills a work-item's array of CLS_ITEMS with `element`: an expression of any type, in which `ahead` is
// `row * stride`. Nothing here uses a value, so all loads are in flight at once.
// No local memory, and no barrier.
#include "block/tile.cl"

#define CLS_LOAD(items, stride, element) \
  CLS_FOR_ROWS(row) {                    \
    const int ahead = row * (stride);    \
    (items)[row] = (element);            \
  }

// For a tile that ends `left` after this work-item's first slot. The rows past that get `otherwise`.
#define CLS_LOAD_PARTIAL(items, stride, left, element, otherwise) \
  CLS_LOAD(items, stride, ahead < (left) ? (element) : (otherwise))
