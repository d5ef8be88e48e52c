// A work-group's walk through its share, by windows, and through each in tiles. In a tile each work-item finds where
// the segments start in a *strip* of CLS_ITEMS consecutive slots. It leaves in the window's `strips` a bit for each
// start, and how many ranks start earlier. Any slot's place is then two look-ups away. CLS_ITEMS is a power of two, and
// at most 32 and CLS_GROUP_SIZE.
#include "segments/window.cl"

// How many slots from the tile's first on belong to its segment.
CLS_INLINE int cls_stretch(local const cls_window* window, const cls_walk* walk) {
  return min(window->starts[walk->rank + 1], walk->slots) - walk->at;
}

// Returns the bits of this work-item's strip, in which each slot past the tile's end counts as a start. The tile's
// places can be looked up after a barrier.
CLS_INLINE uint cls_open_tile(local cls_window* window, cls_walk* walk) {
  walk->filled = min(walk->slots - walk->at, CLS_TILE);
  const int first = walk->at + get_local_id(0) * CLS_ITEMS, filled = clamp(walk->slots - first, 0, CLS_ITEMS);
  int before = walk->rank;
  for (int most = cls_stretch(window, walk) < CLS_TILE ? walk->ranks : before + 1; before < most;) {
    const int middle = (before + most) >> 1;
    const bool is_earlier = window->starts[middle] < first;
    before = is_earlier ? middle + 1 : before;
    most = is_earlier ? most : middle;
  }
  uint starts = (1UL << CLS_ITEMS) - (1UL << filled);
  for (int rank = before; filled > 0 && window->starts[rank] < first + filled; ++rank)
    starts |= 1u << (window->starts[rank] - first);
  window->strips[get_local_id(0)] = (uint2)(starts, before - 1);
  return starts;
}

CLS_INLINE int cls_rank_in(uint2 strip, uint k) { return strip.y + popcount(strip.x & ((2u << k) - 1)); }

// Of this work-item's slot in a row of the tile. With `is_flat`, the look-ups are left only if `segment` or `j` is
// used.
CLS_INLINE cls_place cls_place_in_row(local const cls_window* window, const cls_walk* walk, int row, bool is_flat) {
  const uint id = get_local_id(0);
  const uint2 strip = window->strips[row * (CLS_GROUP_SIZE / CLS_ITEMS) + id / CLS_ITEMS];
  cls_place place =
      cls_place_of(window, walk, cls_rank_in(strip, id % CLS_ITEMS), walk->at + row * CLS_GROUP_SIZE + id);
  if (is_flat) place.i = walk->origin + walk->at + id + row * CLS_GROUP_SIZE;
  return place;
}

// Whether the tile is worth the unrolled code.
CLS_INLINE bool cls_is_plain(const cls_walk* walk) { return walk->is_flat && walk->filled == CLS_TILE; }

// How many rows of the tile have a slot for this work-item.
CLS_INLINE int cls_own_rows(const cls_walk* walk) {
  return (walk->filled + CLS_GROUP_SIZE - 1 - (uint)get_local_id(0)) / CLS_GROUP_SIZE;
}

// Of the tile's last slot, if it has any.
CLS_INLINE int cls_last_rank(local const cls_window* window, const cls_walk* walk) {
  const uint last = walk->filled - 1;
  return walk->filled > 0 ? cls_rank_in(window->strips[last / CLS_ITEMS], last % CLS_ITEMS) : -1;
}

// Moves on to the next tile, and returns whether that goes on with the same segment.
CLS_INLINE bool cls_close_tile(local const cls_window* window, cls_walk* walk, int last_rank) {
  walk->at += walk->filled;
  const bool goes_on = window->starts[last_rank + 1] > walk->at;
  walk->rank = last_rank + !goes_on;
  return goes_on;
}
