// Decoupled look-back (Merrill and Garland, 2016). Each tile posts its total at once and its last item as soon as it
// knows it. Tiles are handed out by ticket, so a group only ever waits for groups that are running.
#define CLS_WINDOW (CLS_GROUP_SIZE < 128 ? CLS_GROUP_SIZE : 128)

// A tile's state is its value in pieces of 32 bits, each in a word with the same status. A reader that finds one status
// in all words has a whole value, so no fence is needed, whatever the type.
#define CLS_WORDS ((int)(sizeof(cls_value) + 3) / 4)
enum { CLS_NOTHING_YET = 0, CLS_TOTAL = 1, CLS_LAST = 2, CLS_HAS_START = 4 };

typedef union {
  uint pieces[CLS_WORDS];
  cls_value value;
} cls_pieces;

CLS_INLINE void cls_post_state(global ulong* states, long index, uint status, cls_value value) {
  cls_pieces state = {{0}};
  state.value = value;
  for (int k = 0; k < CLS_WORDS; ++k) cls_post(states + index * CLS_WORDS + k, (ulong)status << 32 | state.pieces[k]);
}

CLS_INLINE uint cls_await_state(global ulong* states, long index, cls_value* value) {
  cls_pieces state;
  uint in_all, in_any;
  do {
    in_all = ~0u;
    in_any = 0;
    for (int k = 0; k < CLS_WORDS; ++k) {
      const ulong word = cls_peek(states + index * CLS_WORDS + k);
      state.pieces[k] = (uint)word;
      in_all &= word >> 32;
      in_any |= word >> 32;
    }
  } while (in_all == CLS_NOTHING_YET || in_all != in_any);
  *value = state.value;
  return in_all;
}

typedef struct {
  cls_partial seen[CLS_WINDOW];  // seen[d] is from the tile d + 1 places back.
  uint nearest_last;             // The least d at which that is a last item; CLS_WINDOW if there is none.
  uint ticket;
} cls_window;

// The tile that this group is to work on. The ticket counter follows the states; a single tile needs neither.
CLS_INLINE long cls_take_ticket(local cls_window* window, global ulong* states) {
  const long count = get_num_groups(0);
  if (get_local_id(0) == 0) {
    window->ticket = count > 1 ? atomic_inc((volatile global uint*)(states + count * CLS_WORDS)) : 0;
    window->nearest_last = CLS_WINDOW;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return window->ticket;
}

// Watches the window until some tile in it has posted its last item, and returns that tile's place.
CLS_INLINE uint cls_find_last_item(local cls_window* window, global ulong* states, long index, CLS_PARAMS) {
  const uint lane = get_local_id(0);
  uint nearest;
  do {
    if (lane < CLS_WINDOW && lane <= index) {
      cls_value value = cls_initial(CLS_ARGS);  // What precedes tile 0.
      const uint status = lane < index ? cls_await_state(states, index - 1 - lane, &value) : CLS_LAST;
      window->seen[lane] = cls_make_partial(value, status & CLS_HAS_START);
      if (status == CLS_LAST) atomic_min(&window->nearest_last, lane);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    nearest = window->nearest_last;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (nearest == CLS_WINDOW);
  return nearest;
}

// From left to right, this is the serial chain over all tiles wherever it is joined, so timing changes no bit.
CLS_INLINE cls_value cls_item_before(local const cls_window* window, int nearest, CLS_PARAMS) {
  cls_value before = window->seen[nearest].value;
#pragma unroll 8
  for (int place = nearest - 1; place >= 0; --place) before = cls_extend(before, window->seen[place], CLS_ARGS);
  return before;
}
