// A group that waits for earlier tiles has no loads in flight, and waits for the slowest load of all before it.
// Prefetching a later tile keeps the memory busy meanwhile, and makes that tile's loads quick and even.
// No local memory, and no barrier.
#include "base/vendor_memory.cl"
#include "block/tile.cl"

CLS_INLINE void cls_prefetch_bytes(global const char* first, uint count) {
  const uint line = 128;
  for (uint at = get_local_id(0) * line; at < count; at += CLS_GROUP_SIZE * line) cls_prefetch(first + at);
}

#define CLS_PREFETCH_TILE(first) cls_prefetch_bytes((global const char*)(first), CLS_TILE * sizeof *(first))

#ifdef CLS_FOR_EACH_STREAM  // Applies a macro to each array that the snippets read at [i].
#define CLS_PREFETCH_STREAM(array) CLS_PREFETCH_TILE(array + later)
CLS_INLINE void cls_prefetch_streams(long base, long tiles_ahead, CLS_PARAMS) {
  const long later = base + tiles_ahead * CLS_TILE;
  if (tiles_ahead > 0 && later + CLS_TILE <= cls_n) {
    CLS_FOR_EACH_STREAM(CLS_PREFETCH_STREAM)
  }
}
#endif
