// Look-back for CLS_BINS counts at once: a work-item for each bin, with no local memory and no barrier.
// A state is one word: two bits of status above a count, which must therefore be below 2^30. The states begin as zero.
// Consecutive launches can share them with no clearing, since each stores the top bit the other way up, by its
// `parity`. What the launch before left, CLS_UP_TO_TILE in every state, then reads as nothing yet.
#include "base/vendor_memory.cl"

#define CLS_OF_TILE (1u << 30)     // The count is of this tile alone.
#define CLS_UP_TO_TILE (2u << 30)  // It includes all earlier tiles.

CLS_INLINE void cls_post_bin(global uint* state, uint parity, uint status, uint count) {
  cls_post32(state, (status | count) ^ parity << 31);
}

// The sum over the `earlier` tiles, whose states lie CLS_BINS apart before this one. Reads CLS_WINDOW at a time.
CLS_INLINE uint cls_look_back_bin(global uint* state, uint parity, int earlier) {
  uint sum = 0;
  while (earlier > 0) {
    uint seen[CLS_WINDOW];
#pragma unroll
    for (int k = 0; k < CLS_WINDOW; ++k)
      seen[k] = k < earlier ? cls_peek32(state - (k + 1) * CLS_BINS) ^ parity << 31 : 0;
#pragma unroll
    for (int k = 0; k < CLS_WINDOW; ++k) {
      if (seen[k] < CLS_OF_TILE) break;
      sum += seen[k] % CLS_OF_TILE;
      if (seen[k] >= CLS_UP_TO_TILE) return sum;
      state -= CLS_BINS;
      --earlier;
    }
  }
  return sum;
}
