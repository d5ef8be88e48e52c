// A work-group's walk through a share. It holds a *window* of up to CLS_WINDOW segments for each work-item, whose
// elements it numbers as consecutive *slots*, and takes those in tiles. Within a tile each work-item finds where the
// segments start in a *strip* of CLS_ITEMS consecutive slots, so that any slot's place is then two look-ups away.
// CLS_ITEMS is a power of two, and at most 16 and CLS_GROUP_SIZE.
#include "block/count.cl"
#include "segments/cuts.cl"
#include "segments/place.cl"
#define CLS_PREFIX cls_count
#include "block/scan.cl"
#undef CLS_PREFIX

#define CLS_WINDOW_SEGMENTS (CLS_WINDOW * CLS_GROUP_SIZE)
#define CLS_STRIP_BITS 16

// The tables go by *rank*: a segment's number among those of the window that have slots.
typedef struct {
  long origins[CLS_WINDOW_SEGMENTS];    // A slot's flat index, less the slot.
  int starts[CLS_WINDOW_SEGMENTS + 2];  // The first slot; after the last rank, the end.
  ushort offsets[CLS_WINDOW_SEGMENTS];  // The segment, counted from the window's first.
  uint strips[CLS_GROUP_SIZE];          // How many ranks start before the strip, above a bit for each start in it.
  cls_count_group_storage partials;
} cls_window;

typedef struct {
  cls_share left;  // From the window's start on.
  int ranks, slots;
  int at, filled;  // The tile's slots.
  int rank;        // Of its first.
} cls_walk;

// Returns a bit for each of this work-item's segments that is empty. Slots count in 32 bits, so the window ends after
// CLS_MOST_SLOTS. Has the barriers of block/scan.cl, and ends with another.
CLS_INLINE uint cls_open_window(local cls_window* window, cls_walk* walk, CLS_PARAMS) {
  const ulong one_rank = 1UL << 48;
  const int first = get_local_id(0) * CLS_WINDOW;
  const long last = cls_last_segment(walk->left);
  cls_bounds parts[CLS_WINDOW];
#pragma unroll
  for (int k = 0; k < CLS_WINDOW; ++k)
    parts[k] = cls_part_of(walk->left, min(walk->left.from.segment + first + k, last), CLS_ARGS);

  ulong weights[CLS_WINDOW], own = 0;
  uint empties = 0;
#pragma unroll
  for (int k = 0; k < CLS_WINDOW; ++k) {
    const bool exists = walk->left.from.segment + first + k <= last;
    const int size = min(parts[k].end - parts[k].begin, CLS_MOST_SLOTS + 1L);
    own += weights[k] = exists && size > 0 ? one_rank + size : 0;
    empties |= (exists && size == 0) << k;
  }
  ulong before = cls_count_scan_group(window->partials, own, CLS_ARGS);
#pragma unroll
  for (int k = 0; k < CLS_WINDOW; before += weights[k++]) {
    const int rank = before / one_rank, start = min(before % one_rank, CLS_MOST_SLOTS + 1UL);
    if (weights[k] == 0) continue;
    window->origins[rank] = parts[k].begin - start;
    window->starts[rank] = start;
    window->offsets[rank] = first + k;
  }
  const ulong total = cls_count_group_total(window->partials, CLS_ARGS);
  const int end = min(total % one_rank, CLS_MOST_SLOTS + 1UL);
  walk->ranks = total / one_rank;
  walk->slots = min(end, CLS_MOST_SLOTS);
  walk->at = walk->rank = 0;
  if (get_local_id(0) == 0) window->starts[walk->ranks] = window->starts[walk->ranks + 1] = end;
  barrier(CLK_LOCAL_MEM_FENCE);
  return empties;
}

CLS_INLINE cls_place cls_place_of(local const cls_window* window, const cls_walk* walk, int rank, int slot) {
  const long j = slot - window->starts[rank] + (rank == 0 ? walk->left.from.j : 0);
  return (cls_place){walk->left.from.segment + window->offsets[rank], j, window->origins[rank] + slot};
}

// After the window's last tile. Returns whether the share has more.
CLS_INLINE bool cls_close_window(local const cls_window* window, cls_walk* walk) {
  cls_place next = {walk->left.from.segment + CLS_WINDOW_SEGMENTS, 0, 0};
  if (walk->rank < walk->ranks) next = cls_place_of(window, walk, walk->rank, walk->at);
  walk->left.from = (cls_cut){next.segment, next.j};
  return cls_is_before(walk->left.from, walk->left.to);
}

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
  uint starts = (1u << CLS_ITEMS) - (1u << filled);
  for (int rank = before; filled > 0 && window->starts[rank] < first + filled; ++rank)
    starts |= 1u << (window->starts[rank] - first);
  window->strips[get_local_id(0)] = before << CLS_STRIP_BITS | starts;
  return starts;
}

CLS_INLINE int cls_rank_in(uint strip, uint k) {
  return (strip >> CLS_STRIP_BITS) + popcount(strip & ((2u << k) - 1)) - 1;
}

// Of this work-item's slot in a row of the tile.
CLS_INLINE cls_place cls_place_in_row(local const cls_window* window, const cls_walk* walk, int row) {
  const uint id = get_local_id(0), strip = window->strips[row * (CLS_GROUP_SIZE / CLS_ITEMS) + id / CLS_ITEMS];
  return cls_place_of(window, walk, cls_rank_in(strip, id % CLS_ITEMS), walk->at + row * CLS_GROUP_SIZE + id);
}

// How many rows of the tile have a slot for this work-item.
CLS_INLINE int cls_own_rows(const cls_walk* walk) {
  return (walk->filled + CLS_GROUP_SIZE - 1 - get_local_id(0)) / CLS_GROUP_SIZE;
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
