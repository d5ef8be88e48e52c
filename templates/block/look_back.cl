// Generic, for an operator: decoupled look-back (Merrill and Garland, 2016). Each tile posts its total at once and its
// last item as soon as it knows it. A group watches CLS_WINDOW tiles at once, which is at most CLS_GROUP_SIZE.
//
// A group that falls back reads late tiles with the very code that reads its own, so their totals have the same bits:
//
//   long reading = index;
//   do {
//     (find the total of the tile `reading`)
//     P_post_total(...);
//     nearest = P_find_last_item(...);
//   } while (P_must_read(window, index, &reading));
//
// Local memory: a partial for each watched tile. Barriers: two each turn of P_find_last_item. One more must come
// between that and P_take_tile, which has its own only with tickets.
#include "block/patience.cl"
#include "block/post.cl"

typedef struct {
  CLS_OF(partial) seen[CLS_WINDOW];  // seen[d] is from the tile d + 1 places back.
  uint nearest_stop;                 // The least d with a last item, as 2d; or with a watcher that gave up, as 2d + 1.
  uint ticket;
#if CLS_FALLS_BACK
  long late;  // The first tile whose total is still wanted, with seen[0] the item before it; -1 until a watcher gives
              // up.
#endif
} CLS_OF(window);

// Which of the launch's tiles this group is to work on next.
CLS_INLINE long CLS_OF(take_tile)(local CLS_OF(window)* window, cls_tile_states states, long tiles) {
  if (get_local_id(0) == 0) {
    if (CLS_NEEDS_TICKETS) window->ticket = cls_draw_ticket(states, tiles);
    window->nearest_stop = 2 * CLS_WINDOW;
#if CLS_FALLS_BACK
    window->late = -1;
#endif
  }
#if CLS_NEEDS_TICKETS
  barrier(CLK_LOCAL_MEM_FENCE);
  return window->ticket;
#else
  return cls_group();
#endif
}

// One work-item, the *leader*, calls these two for a tile that has a successor.
CLS_INLINE void CLS_OF(post_total)(cls_tile_states states, long index, long reading, CLS_OF(partial) total) {
  if (reading == index && !CLS_STALLS(CLS_STALLS_BEFORE_TOTAL, index))
    CLS_OF(post_state)(states, index, CLS_TOTAL | (CLS_OF(has_start)(total) ? CLS_HAS_START : 0), total.value);
}

CLS_INLINE void CLS_OF(post_last_item)(cls_tile_states states, long index, CLS_OF(value) item) {
  if (!CLS_STALLS(CLS_STALLS_BEFORE_LAST, index)) CLS_OF(post_state)(states, index, CLS_LAST, item);
}

#if CLS_FALLS_BACK
// The leader carries the nearest last item, however far back, on towards the tile `index`, and waits for nothing. It
// stops at a tile that has posted nothing, unless that is the one just read. So each call after the first gains a tile.
CLS_INLINE void CLS_OF(catch_up)(local CLS_OF(window)* window, cls_tile_states states, long index, long reading,
                                 CLS_OF(partial) total, CLS_OF(value) initial, CLS_PARAMS) {
  CLS_OF(value) item = window->seen[0].value, posted;
  long tile = window->late;
  if (tile < 0) {
    for (tile = index; tile > 0 && CLS_OF(peek_state)(states, tile - 1, &item) != CLS_LAST;) --tile;
    if (tile == 0) item = initial;
  }
  for (; tile < index; ++tile) {
    const uint status = CLS_OF(peek_state)(states, tile, &posted);
    if (status == CLS_LAST) {
      item = posted;
      continue;
    }
    if (status == 0 && tile != reading) break;
    const CLS_OF(partial) stretch = status == 0 ? total : CLS_OF(make_partial)(posted, status & CLS_HAS_START);
    item = CLS_OF(extend_if)(tile > 0, item, stretch, CLS_ARGS);
    CLS_OF(post_state)(states, tile, CLS_LAST, item);  // Whoever else does so posts the same bits.
  }
  window->seen[0] = CLS_OF(make_partial)(item, false);
  window->late = tile;
}
#endif

CLS_INLINE void CLS_OF(watch)(local CLS_OF(window)* window, cls_tile_states states, long index, CLS_OF(value) initial,
                              int* patience) {
  const uint place = get_local_id(0);
#if CLS_FALLS_BACK
  if (window->late >= 0) return;
#endif
  if (place >= CLS_WINDOW || place > index) return;
  CLS_OF(value) value = initial;
  uint status = place < index ? 0 : CLS_LAST;
  while (status == 0 && (!CLS_FALLS_BACK || --*patience >= 0))
    status = CLS_OF(peek_state)(states, index - 1 - place, &value);
  window->seen[place] = CLS_OF(make_partial)(value, status & CLS_HAS_START);
  if (status == CLS_LAST || status == 0) atomic_min(&window->nearest_stop, 2 * place + (status == 0));
}

// Returns the place in the window of the nearest last item, which counts once P_must_read says no. The leader brings
// the `total` of the tile just read. `initial` is the item before tile 0.
CLS_INLINE uint CLS_OF(find_last_item)(local CLS_OF(window)* window, cls_tile_states states, long index, long reading,
                                       bool is_leader, CLS_OF(partial) total, CLS_OF(value) initial, CLS_PARAMS) {
  int patience = CLS_PATIENCE;
  uint stop;
  do {
    CLS_OF(watch)(window, states, index, initial, &patience);
    barrier(CLK_LOCAL_MEM_FENCE);
    stop = window->nearest_stop;
#if CLS_FALLS_BACK
    if (is_leader && stop % 2 != 0) CLS_OF(catch_up)(window, states, index, reading, total, initial, CLS_ARGS);
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (stop == 2 * CLS_WINDOW);
  return CLS_FALLS_BACK && stop % 2 != 0 ? 0 : stop / 2;
}

// Whether the group must read another tile: a late one, or after those its own again.
CLS_INLINE bool CLS_OF(must_read)(local const CLS_OF(window)* window, long index, long* reading) {
#if CLS_FALLS_BACK
  const long late = window->late;
  if (late < 0 || (late == index && *reading == index)) return false;
  *reading = late;
  return true;
#else
  return false;
#endif
}

// From left to right, this is the serial chain over all tiles wherever it is joined, so timing changes no bit.
CLS_INLINE CLS_OF(value) CLS_OF(item_before)(local const CLS_OF(window)* window, int nearest, CLS_PARAMS) {
  CLS_OF(value) before = window->seen[nearest].value;
#pragma unroll 8
  for (int place = nearest - 1; place >= 0; --place) before = CLS_OF(extend)(before, window->seen[place], CLS_ARGS);
  return before;
}
