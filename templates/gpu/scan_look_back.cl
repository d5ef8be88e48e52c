// Scan in one pass, by decoupled look-back (Merrill and Garland, 2016). Each tile posts its total at once and its last
// item as soon as it knows it. Tiles are handed out by ticket, so a group only ever waits for groups that are running.
// The prelude supplies CLS_FOR_EACH_STREAM(f), which applies f to each array that the input reads at [i].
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
  cls_carries carries;
  uint nearest_last;  // The least d at which that is a last item; CLS_WINDOW if there is none.
  uint ticket;
} cls_window;

// Watches the window until some tile in it has posted its last item, and returns that tile's place.
CLS_INLINE uint cls_find_last_item(local cls_window* window, global ulong* states, long index, CLS_PARAMS) {
  const uint lane = get_local_id(0);
  uint nearest;
  do {
    if (lane < CLS_WINDOW && lane <= index) {
      cls_value value = cls_neutral(CLS_ARGS);  // What precedes tile 0.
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

CLS_INLINE void cls_prefetch_bytes(global const char* first, uint count) {
  const uint line = 128;
  for (uint at = get_local_id(0) * line; at < count; at += CLS_GROUP_SIZE * line) cls_prefetch(first + at);
}

// A group that waits has no loads in flight, and waits for the slowest load of all before it. Prefetching a later tile
// keeps the memory busy meanwhile, and makes that tile's loads quick and even.
#define CLS_PREFETCH(array) cls_prefetch_bytes((global const char*)(array + base), CLS_TILE * sizeof *array)
CLS_INLINE void cls_prefetch_tile(long base, CLS_PARAMS) { CLS_FOR_EACH_STREAM(CLS_PREFETCH); }

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(reset)(global ulong* states, long words) {
  if ((long)get_global_id(0) < words) states[get_global_id(0)] = CLS_NOTHING_YET;
}

// The ticket counter follows the states. A single tile needs neither.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(tiles)(global ulong* states, long tiles_ahead, CLS_KERNEL_PARAMS) {
  local cls_tile tile;
  local cls_window window;
  if (cls_n < 0) return;
  const long count = get_num_groups(0);
  const bool is_leader = get_local_id(0) == CLS_GROUP_SIZE - 1;
  if (is_leader) {
    window.ticket = count > 1 ? atomic_inc((volatile global uint*)(states + count * CLS_WORDS)) : 0;
    window.nearest_last = CLS_WINDOW;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  const long index = window.ticket, base = index * CLS_TILE;
  const bool has_successor = index + 1 < count;

  if (tiles_ahead > 0 && index + tiles_ahead < count - 1) cls_prefetch_tile(base + tiles_ahead * CLS_TILE, CLS_ARGS);
  cls_load_tile(&tile, base, CLS_ONLY_VISIT, CLS_ARGS);
  const cls_partial total = cls_scan_tile(&tile, CLS_ARGS);
  if (is_leader && has_successor) {
    cls_post_state(states, index, CLS_TOTAL | (cls_has_start(total) ? CLS_HAS_START : 0), total.value);
  }

  const int nearest = cls_find_last_item(&window, states, index, CLS_ARGS);
  if (is_leader) {
    // From left to right, this is the serial chain over all tiles wherever it is joined, so timing changes no bit.
    cls_value before = window.seen[nearest].value;
#pragma unroll 8
    for (int place = nearest - 1; place >= 0; --place) before = cls_extend(before, window.seen[place], CLS_ARGS);
    const cls_value after = cls_extend(before, cls_up_to(&tile, cls_filled(base, cls_n) - 1), CLS_ARGS);
    if (has_successor) cls_post_state(states, index, CLS_LAST, after);
    window.carries = (cls_carries){before, after, after};
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_emit_tile(&tile, base, window.carries, CLS_ARGS);
  CLS_RECONVERGE();
}
