// Look-back for CLS_BINS counts at once: a work-item for each bin, with no local memory and no barrier.
// A state is one word: two bits of status above a count, which must therefore be below 2^30. The states begin as zero.
// Consecutive launches can share them with no clearing, since each stores the top bit the other way up, by its
// `parity`. What the launch before left, CLS_UP_TO_TILE in every state, then reads as nothing yet.
#include "base/vendor_memory.cl"
#include "block/patience.cl"

#define CLS_OF_TILE (1u << 30)     // The count is of this tile alone.
#define CLS_UP_TO_TILE (2u << 30)  // It includes all earlier tiles.

CLS_INLINE void cls_post_bin(global uint* state, uint parity, uint status, uint count) {
  cls_post32(state, (status | count) ^ parity << 31);
}

// The sum of a bin's counts in the tiles before some other, but for the first `missing` of them.
typedef struct {
  uint sum;
  int missing;
} cls_bin_sum;

// Goes on until none is missing, or its patience ends. `first` is the state of tile 0, and those of the others follow
// CLS_BINS apart. Reads CLS_WINDOW at a time.
CLS_INLINE cls_bin_sum cls_look_back_bin(global uint* first, uint parity, cls_bin_sum found) {
  global uint* state = first + (long)found.missing * CLS_BINS;
  for (int patience = CLS_PATIENCE; found.missing > 0 && (!CLS_FALLS_BACK || patience > 0); --patience) {
    uint seen[CLS_WINDOW];
#pragma unroll
    for (int k = 0; k < CLS_WINDOW; ++k) {
      // Every state must be posted for the next launch, so here it is the readers who play a stall.
      const bool is_seen = k < found.missing && !CLS_STALLS(CLS_STALLS_BEFORE_LAST, found.missing - 1 - k);
      seen[k] = is_seen ? cls_peek32(state - (k + 1) * CLS_BINS) ^ parity << 31 : 0;
    }
#pragma unroll
    for (int k = 0; k < CLS_WINDOW; ++k) {
      if (seen[k] < CLS_OF_TILE) break;
      found.sum += seen[k] % CLS_OF_TILE;
      if (seen[k] >= CLS_UP_TO_TILE) return (cls_bin_sum){found.sum, 0};
      state -= CLS_BINS;
      --found.missing;
    }
  }
  return found;
}
