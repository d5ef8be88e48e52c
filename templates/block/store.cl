// Writes the first `filled` slots of a tile, of any type. No local memory of its own, and no barrier.
#include "block/tile.cl"

// To consecutive elements. The loop is as short as `filled` is small.
#define CLS_STORE(out, slots, filled)                                              \
  _Pragma("unroll 4") for (int slot = get_local_id(0), end = (filled); slot < end; \
                           slot += CLS_GROUP_SIZE)(out)[slot] = (slots)[slot]

// Anywhere: runs a statement of `row` for each of this work-item's filled slots, with no test in a whole tile.
#define CLS_SCATTER(filled, statement)                                       \
  if ((filled) == CLS_TILE) {                                                \
    CLS_FOR_ROWS(row) statement;                                             \
  } else {                                                                   \
    CLS_FOR_ROWS(row) {                                                      \
      if (row * CLS_GROUP_SIZE + (int)get_local_id(0) < (filled)) statement; \
    }                                                                        \
  }
