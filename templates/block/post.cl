// Generic, for an operator: its values as tile states. No local memory, and no barrier.
#include "block/partial.cl"
#include "block/tile_states.cl"

CLS_INLINE void CLS_OF(post_state)(cls_tile_states states, long index, uint status, CLS_OF(value) value) {
  const ulong label = (ulong)(states.epoch * CLS_STATUSES + status) << 32;
  CLS_OF(words) state = {{0}};
  state.value = value;
  const int count = sizeof state.words / 4;
  for (int k = 0; k < count; ++k) cls_post(states.words + 1 + index * count + k, label | state.words[k], count);
}

// Returns the status, or 0 if there is no whole value yet.
CLS_INLINE uint CLS_OF(peek_state)(cls_tile_states states, long index, CLS_OF(value)* value) {
  CLS_OF(words) state;
  const int count = sizeof state.words / 4;
  uint in_all = ~0u, in_any = 0;
  for (int k = 0; k < count; ++k) {
    const ulong word = cls_peek(states.words + 1 + index * count + k);
    state.words[k] = (uint)word;
    in_all &= word >> 32;
    in_any |= word >> 32;
  }
  *value = state.value;
  return in_all / CLS_STATUSES == states.epoch && in_all == in_any ? in_all % CLS_STATUSES : 0;
}
