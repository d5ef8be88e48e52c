// A work-group's *window* on its share: up to CLS_WINDOW segments for each work-item, whose elements it numbers as
// consecutive *slots*. Those count in 32 bits, so a window ends after CLS_MOST_SLOTS.
#include "base/place.cl"
#include "base/vendor_memory.cl"
#include "block/count.cl"
#include "block/cuts.cl"
#define CLS_PREFIX cls_count
#include "block/scan.cl"
#undef CLS_PREFIX

#define CLS_WINDOW_SEGMENTS (CLS_WINDOW * CLS_GROUP_SIZE)

// The tables go by *rank*: a segment's number among those of the window that have slots.
typedef struct {
  long origins[CLS_WINDOW_SEGMENTS];    // A slot's flat index, less the slot.
  int starts[CLS_WINDOW_SEGMENTS + 2];  // The first slot; after the last rank, the end.
  ushort offsets[CLS_WINDOW_SEGMENTS];  // The segment, counted from the window's first.
  uint2 strips[CLS_GROUP_SIZE];         // For walk.cl.
  cls_count_group_storage partials;
  long origin;  // This and the rest are for cls_walk.
  uint has_jumps;
  int ranks;
} cls_window;

typedef struct {
  cls_share left;  // From the window's start on.
  int ranks, slots;
  int tail;        // The offset of the segment in which the next share begins, or CLS_WINDOW_SEGMENTS.
  uint is_flat;    // All ranks have the same origin,
  long origin;     // which is this.
  int at, filled;  // The slots of walk.cl's tile.
  int rank;        // Of its first.
} cls_walk;

// `offset` is that of a segment of the share.
CLS_INLINE cls_bounds cls_part_in_window(const cls_walk* walk, int offset, CLS_PARAMS) {
  cls_bounds bounds = cls_bounds_of(walk->left.from.segment + offset, cls_n, CLS_ARGS);
  if (offset == walk->tail) bounds.end = bounds.begin + walk->left.to.j;
  if (offset == 0) bounds.begin += walk->left.from.j;
  return bounds;
}

// Returns a bit for each of this work-item's segments that is empty. Has the barriers of block/scan.cl, and ends with
// another.
CLS_INLINE uint cls_open_window(local cls_window* window, cls_walk* walk, CLS_PARAMS) {
  const ulong one_rank = 1UL << 48;
  const int first = get_local_id(0) * CLS_WINDOW;
  const long more = cls_last_segment(walk->left) - walk->left.from.segment;
  const int last = min(more, CLS_WINDOW_SEGMENTS - 1L);
  walk->tail = min(walk->left.to.segment - walk->left.from.segment, (long)CLS_WINDOW_SEGMENTS);
  cls_bounds parts[CLS_WINDOW];
  if (cls_have_int_bounds(CLS_ARGS)) {  // With no test between them, the loads are in flight together.
#pragma unroll
    for (int k = 0; k < CLS_WINDOW; ++k) parts[k] = cls_part_in_window(walk, min(first + k, last), CLS_ARGS);
    if (first + CLS_WINDOW_SEGMENTS <= more) {
      const long next = cls_begins_at + walk->left.from.segment + CLS_WINDOW_SEGMENTS + first;
      cls_prefetch((global const char*)cls_begins + sizeof(int) * next);
    }
  } else {
#pragma unroll
    for (int k = 0; k < CLS_WINDOW; ++k) parts[k] = cls_part_in_window(walk, min(first + k, last), CLS_ARGS);
  }
  if (first == 0) window->has_jumps = false, window->origin = parts[0].begin;

  int sizes[CLS_WINDOW];
  ulong own = 0;
  uint empties = 0;
#pragma unroll
  for (int k = 0; k < CLS_WINDOW; ++k) {
    sizes[k] = first + k <= last ? min(parts[k].end - parts[k].begin, CLS_MOST_SLOTS + 1L) : 0;
    own += (sizes[k] > 0 ? one_rank : 0) + sizes[k];
    empties |= (first + k <= last && sizes[k] == 0) << k;
  }
  const ulong before = cls_count_scan_group(window->partials, own, CLS_ARGS);
  walk->origin = window->origin;
  int rank = before / one_rank;
  uint start = min(before % one_rank, CLS_MOST_SLOTS + 1UL);
  bool has_jumps = false;
#pragma unroll
  for (int k = 0; k < CLS_WINDOW; ++k) {
    if (sizes[k] == 0) continue;
    has_jumps |= parts[k].begin - start != walk->origin;
    window->origins[rank] = parts[k].begin - start;
    window->starts[rank] = start;
    window->offsets[rank++] = first + k;
    start = min(start + sizes[k], CLS_MOST_SLOTS + 1u);
  }
  if (has_jumps) atomic_or(&window->has_jumps, 1);
  if (get_local_id(0) == CLS_GROUP_SIZE - 1)
    window->ranks = rank, window->starts[rank] = window->starts[rank + 1] = start;
  barrier(CLK_LOCAL_MEM_FENCE);
  walk->is_flat = !window->has_jumps;
  walk->ranks = window->ranks;
  walk->slots = min(window->starts[walk->ranks], CLS_MOST_SLOTS);
  walk->at = walk->rank = 0;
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
