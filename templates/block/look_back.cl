// Generic, for an operator: decoupled look-back (Merrill and Garland, 2016). Each tile posts its total at once and its
// last item as soon as it knows it. Tiles are handed out by ticket, so a group only ever waits for groups that are
// running. It watches CLS_WINDOW tiles at once, which is at most CLS_GROUP_SIZE.
// Local memory: a partial for each of those. Barriers: one ends P_take_tile, and two each turn of P_find_last_item.
#include "block/post.cl"

typedef struct {
  CLS_OF(partial) seen[CLS_WINDOW];  // seen[d] is from the tile d + 1 places back.
  uint nearest_last;                 // The least d at which that is a last item; CLS_WINDOW if there is none.
  uint ticket;
} CLS_OF(window);

// Which of the launch's tiles this group is to work on next.
CLS_INLINE long CLS_OF(take_tile)(local CLS_OF(window)* window, cls_tile_states states, long tiles) {
  if (get_local_id(0) == 0) {
    window->ticket = cls_draw_ticket(states, tiles);
    window->nearest_last = CLS_WINDOW;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return window->ticket;
}

// Watches the window until some tile in it has posted its last item, and returns that tile's place. `initial` is the
// item before tile 0.
CLS_INLINE uint CLS_OF(find_last_item)(local CLS_OF(window)* window, cls_tile_states states, long index,
                                       CLS_OF(value) initial) {
  const uint id = get_local_id(0);
  uint nearest;
  do {
    if (id < CLS_WINDOW && id <= index) {
      CLS_OF(value) value = initial;
      const uint status = id < index ? CLS_OF(await_state)(states, index - 1 - id, &value) : CLS_LAST;
      window->seen[id] = CLS_OF(make_partial)(value, status & CLS_HAS_START);
      if (status == CLS_LAST) atomic_min(&window->nearest_last, id);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    nearest = window->nearest_last;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (nearest == CLS_WINDOW);
  return nearest;
}

// From left to right, this is the serial chain over all tiles wherever it is joined, so timing changes no bit.
CLS_INLINE CLS_OF(value) CLS_OF(item_before)(local const CLS_OF(window)* window, int nearest, CLS_PARAMS) {
  CLS_OF(value) before = window->seen[nearest].value;
#pragma unroll 8
  for (int place = nearest - 1; place >= 0; --place) before = CLS_OF(extend)(before, window->seen[place], CLS_ARGS);
  return before;
}
