// How a group hands a value to others of the same launch. Word 0 is a counter, zero between launches. After it, each
// state is a value in pieces of 32 bits, each in a word with the same status and the launch's *epoch*. A reader that
// finds one status in all words has a whole value, so no fence is needed, whatever the type. And what earlier launches
// left bears another epoch, so it needs no clearing. No local memory.
#include "base/vendor_memory.cl"

// The value is a tile's total, in which a segment may start, or else the last item of a scan up to the tile's end.
enum { CLS_TOTAL = 1, CLS_LAST = 2, CLS_HAS_START = 4, CLS_STATUSES = 8 };

typedef struct {
  global ulong* words;
  uint epoch;
} cls_tile_states;

// A launch calls this `tickets` times, and each gets the number of those before it. A single one needs no states.
CLS_INLINE uint cls_draw_ticket(cls_tile_states states, uint tickets) {
  if (tickets == 1) return 0;
  volatile global uint* counter = (volatile global uint*)states.words;
  const uint ticket = atomic_inc(counter);
  if (ticket + 1 == tickets) cls_post32(counter, 0);
  return ticket;
}

// How many of the launch's `groups` have started before this one. It may have a barrier.
// A ticket would cost NVIDIA a fifth of the time of a sum of 2^24.
CLS_INLINE int cls_place_at_start(local int* ticket, cls_tile_states states, int groups) {
#if CLS_STARTS_IN_ORDER
  return cls_group();
#else
  if (get_local_id(0) == 0) *ticket = cls_draw_ticket(states, groups);
  barrier(CLK_LOCAL_MEM_FENCE);
  return *ticket;
#endif
}
