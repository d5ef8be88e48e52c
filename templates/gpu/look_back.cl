// Decoupled look-back (Merrill and Garland, 2016). Each tile posts its total at once and its last item as soon as it
// knows it. Tiles are handed out by ticket, so a group only ever waits for groups that are running.
#define CLS_WINDOW (CLS_GROUP_SIZE < CLS_UNROLL ? CLS_GROUP_SIZE : CLS_UNROLL)  // The tiles that are watched at once.

enum { CLS_TOTAL = 1, CLS_LAST = 2, CLS_HAS_START = 4 };

typedef struct {
  cls_partial seen[CLS_WINDOW];  // seen[d] is from the tile d + 1 places back.
  uint nearest_last;             // The least d at which that is a last item; CLS_WINDOW if there is none.
  uint ticket;
} cls_window;

// The tile that this group is to work on. A single tile needs no slate.
CLS_INLINE long cls_take_ticket(local cls_window* window, cls_slate slate) {
  if (get_local_id(0) == 0) {
    window->ticket = cls_groups() > 1 ? cls_draw_ticket(slate) : 0;
    window->nearest_last = CLS_WINDOW;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return window->ticket;
}

// Watches the window until some tile in it has posted its last item, and returns that tile's place.
CLS_INLINE uint cls_find_last_item(local cls_window* window, cls_slate slate, long index, CLS_PARAMS) {
  const uint lane = get_local_id(0);
  uint nearest;
  do {
    if (lane < CLS_WINDOW && lane <= index) {
      cls_value value = cls_initial(CLS_ARGS);  // What precedes tile 0.
      const uint status = lane < index ? cls_await_state(slate, index - 1 - lane, &value) : CLS_LAST;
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
