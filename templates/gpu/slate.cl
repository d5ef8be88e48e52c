// How a group hands a value to others of the same launch. Word 0 of the slate is a counter, zero between launches.
// After it, each state is a value in pieces of 32 bits, each in a word with the same status and the launch's stamp. A
// reader that finds one status in all words has a whole value, so no fence is needed, whatever the type.
#define CLS_WORDS ((int)(sizeof(cls_value) + 3) / 4)
#define CLS_STATUSES 8

typedef struct {
  global ulong* words;
  uint stamp;
} cls_slate;

typedef union {
  uint pieces[CLS_WORDS];
  cls_value value;
} cls_pieces;

CLS_INLINE void cls_post_state(cls_slate slate, long index, uint status, cls_value value) {
  const ulong label = (ulong)(slate.stamp * CLS_STATUSES + status) << 32;
  cls_pieces state = {{0}};
  state.value = value;
  for (int k = 0; k < CLS_WORDS; ++k) cls_post(slate.words + 1 + index * CLS_WORDS + k, label | state.pieces[k]);
}

// Returns the status.
CLS_INLINE uint cls_await_state(cls_slate slate, long index, cls_value* value) {
  cls_pieces state;
  uint in_all, in_any;
  do {
    in_all = ~0u;
    in_any = 0;
    for (int k = 0; k < CLS_WORDS; ++k) {
      const ulong word = cls_peek(slate.words + 1 + index * CLS_WORDS + k);
      state.pieces[k] = (uint)word;
      in_all &= word >> 32;
      in_any |= word >> 32;
    }
  } while (in_all / CLS_STATUSES != slate.stamp || in_all != in_any);
  *value = state.value;
  return in_all % CLS_STATUSES;
}

// Each group of the launch calls this once, and gets the number of those that did so before it.
CLS_INLINE uint cls_draw_ticket(cls_slate slate) {
  volatile global uint* counter = (volatile global uint*)slate.words;
  const uint ticket = atomic_inc(counter);
  if (ticket + 1 == cls_groups()) cls_post32(counter, 0);
  return ticket;
}
