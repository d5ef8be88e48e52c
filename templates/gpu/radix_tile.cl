// A work-group's part of a radix pass: it sorts one tile by the digit in local memory, so that each bin's keys leave
// as one run. A team holds consecutive keys, a row at a time. Work-item `bin` looks after that bin, so CLS_BINS is at
// most CLS_GROUP_SIZE.
#define CLS_TEAMS (CLS_GROUP_SIZE / CLS_TEAM)

// What follows a key through local memory. A wide payload would shorten the tile, so with CLS_GATHERS that is only its
// place in the tile, and the payload is then fetched from there.
#if CLS_GATHERS
typedef ushort cls_follower;
#else
typedef cls_payload cls_follower;
#endif

typedef struct {
  union {                                // One after the other, so that a tile can be long, and its runs with it.
    uint counters[CLS_TEAMS][CLS_BINS];  // Each team's keys in each bin; then the slot of the first of them.
    cls_key keys[CLS_TILE];
    cls_follower followers[CLS_HAS_PAYLOAD ? CLS_TILE : 1];
  } room;
  cls_value offsets[CLS_BINS];  // What turns a slot of that bin into its index in the destination.
  cls_partial partials[CLS_GROUP_SIZE];
} cls_tile;

// A work-item's keys. A mark is first the digit; then the rank in the team, above the digit; then the slot.
typedef struct {
  cls_key keys[CLS_ITEMS];
  cls_follower followers[CLS_ITEMS];
  uint marks[CLS_ITEMS];
} cls_hand;

CLS_INLINE bool cls_owns_bin(void) { return CLS_BINS == CLS_GROUP_SIZE || get_local_id(0) < CLS_BINS; }

// Where this work-item's first key is in the tile. Its others follow CLS_TEAM apart.
CLS_INLINE int cls_first_place(void) {
  const uint lane = get_local_id(0);
  return lane / CLS_TEAM * CLS_TEAM * CLS_ITEMS + lane % CLS_TEAM;
}

// Places past the end join the last bin, and so stay behind every key.
CLS_INLINE void cls_load_keys(cls_hand* hand, global const cls_key* keys, int filled, int pass, CLS_PARAMS) {
  keys += cls_first_place();
  if (filled == CLS_TILE) {
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) hand->keys[row] = keys[row * CLS_TEAM];
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) hand->marks[row] = cls_digit(hand->keys[row], pass, CLS_ARGS);
  } else {
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) {
      const bool exists = cls_first_place() + row * CLS_TEAM < filled;
      hand->keys[row] = exists ? keys[row * CLS_TEAM] : 0;
      hand->marks[row] = exists ? cls_digit(hand->keys[row], pass, CLS_ARGS) : CLS_BINS - 1;
    }
  }
}

// Returns the number of keys in this work-item's bin.
CLS_INLINE uint cls_rank_keys(local cls_tile* tile, cls_hand* hand) {
  const uint lane = get_local_id(0);
  local uint* counters = tile->room.counters[lane / CLS_TEAM];
#pragma unroll
  for (int bin = 0; bin < CLS_BINS; bin += CLS_TEAM) {
    if (CLS_BINS >= CLS_TEAM || lane % CLS_TEAM < CLS_BINS) counters[bin + lane % CLS_TEAM] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int row = 0; row < CLS_ITEMS; ++row) {
    hand->marks[row] += cls_count_in_team(counters, hand->marks[row], CLS_DIGIT_BITS) * CLS_BINS;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint count = 0;
  if (cls_owns_bin()) {
#pragma unroll
    for (int team = 0; team < CLS_TEAMS; ++team) count += tile->room.counters[team][lane];
  }
  return count;
}

CLS_INLINE void cls_load_followers(cls_hand* hand, global const cls_payload* from, long base, int filled) {
#if CLS_GATHERS
#pragma unroll
  for (int row = 0; row < CLS_ITEMS; ++row) hand->followers[row] = cls_first_place() + row * CLS_TEAM;
#else
  const long first = base + cls_first_place();
  if (from && filled == CLS_TILE) {
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) hand->followers[row] = from[first + row * CLS_TEAM];
  } else {
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) {
      hand->followers[row] = cls_payload_at(from, min(first + row * CLS_TEAM, base + filled - 1));
    }
  }
#endif
}

// Takes what cls_rank_keys returned, and returns the first slot of that bin.
CLS_INLINE uint cls_sort_tile(local cls_tile* tile, cls_hand* hand, uint count, cls_route route, long base,
                              CLS_PARAMS) {
  const uint lane = get_local_id(0), first_slot = cls_scan_group(tile->partials, count, CLS_ARGS);
  if (cls_owns_bin()) {
    uint slot = first_slot;
#pragma unroll
    for (int team = 0; team < CLS_TEAMS; ++team) {
      const uint of_team = tile->room.counters[team][lane];
      tile->room.counters[team][lane] = slot;
      slot += of_team;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int row = 0; row < CLS_ITEMS; ++row) {
    hand->marks[row] = tile->room.counters[lane / CLS_TEAM][hand->marks[row] % CLS_BINS] + hand->marks[row] / CLS_BINS;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int row = 0; row < CLS_ITEMS; ++row) tile->room.keys[hand->marks[row]] = hand->keys[row];
  if (CLS_HAS_PAYLOAD) cls_load_followers(hand, route.payloads_from, base, cls_filled(base, cls_n));
  return first_slot;
}

// Notes the slot's digit above the mark, for the payload that will follow through the same slot.
CLS_INLINE void cls_write_key(local const cls_tile* tile, cls_hand* hand, int row, cls_route route, int pass,
                              CLS_PARAMS) {
  const int slot = row * CLS_GROUP_SIZE + get_local_id(0);
  const cls_key key = tile->room.keys[slot];
  const uint digit = cls_digit(key, pass, CLS_ARGS);
  if (!CLS_HAS_PAYLOAD || route.writes_keys) route.keys_to[(cls_value)(tile->offsets[digit] + slot)] = key;
  hand->marks[row] |= digit << 16;
}

#if CLS_GATHERS
#define CLS_BATCH 8  // The loads in flight. The compiler would not move one past a store.

CLS_INLINE void cls_gather_payloads(local const cls_tile* tile, const cls_hand* hand, cls_route route, long base,
                                    int filled) {
  cls_payload batch[CLS_BATCH];
#pragma unroll
  for (int step = 0; step < CLS_ITEMS + CLS_BATCH; ++step) {
    const int row = step - CLS_BATCH, slot = row * CLS_GROUP_SIZE + get_local_id(0),
              ahead = slot + CLS_BATCH * CLS_GROUP_SIZE;
    if (row >= 0 && slot < filled)
      route.payloads_to[(cls_value)(tile->offsets[hand->marks[row] >> 16] + slot)] = batch[step % CLS_BATCH];
    if (step < CLS_ITEMS && ahead < filled)
      batch[step % CLS_BATCH] = route.payloads_from[base + tile->room.followers[ahead]];
  }
}
#else
CLS_INLINE void cls_write_payload(local const cls_tile* tile, const cls_hand* hand, int row, cls_route route) {
  const int slot = row * CLS_GROUP_SIZE + get_local_id(0);
  route.payloads_to[(cls_value)(tile->offsets[hand->marks[row] >> 16] + slot)] = tile->room.followers[slot];
}
#endif

// Runs the statement for each row in which this work-item's slot is filled, with no test in a whole tile.
#define CLS_FOR_FILLED_ROWS(statement)                                     \
  if (filled == CLS_TILE) {                                                \
    _Pragma("unroll") for (int row = 0; row < CLS_ITEMS; ++row) statement; \
  } else {                                                                 \
    _Pragma("unroll") for (int row = 0; row < CLS_ITEMS; ++row) {          \
      if (row * CLS_GROUP_SIZE + (int)get_local_id(0) < filled) statement; \
    }                                                                      \
  }

// Once the bins' owners have set the offsets.
CLS_INLINE void cls_write_tile(local cls_tile* tile, cls_hand* hand, long base, cls_route route, int pass, CLS_PARAMS) {
  const int filled = cls_filled(base, cls_n);
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_FOR_FILLED_ROWS(cls_write_key(tile, hand, row, route, pass, CLS_ARGS))
#if CLS_HAS_PAYLOAD
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int row = 0; row < CLS_ITEMS; ++row) tile->room.followers[hand->marks[row] & 0xffff] = hand->followers[row];
  barrier(CLK_LOCAL_MEM_FENCE);
#if CLS_GATHERS
  cls_gather_payloads(tile, hand, route, base, filled);
#else
  CLS_FOR_FILLED_ROWS(cls_write_payload(tile, hand, row, route))
#endif
#endif
  CLS_RECONVERGE();
}

// Counts the digits of this group's share of the keys, for `passes` passes from `first_pass` on, in CLS_BINS each.
CLS_INLINE void cls_count_share(local uint* counts, global const cls_key* keys, int first_pass, int passes,
                                CLS_PARAMS) {
  const int lane = get_local_id(0);
  for (int bin = lane; bin < passes * CLS_BINS; bin += CLS_GROUP_SIZE) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const long end = min(cls_group_share_begin(cls_n, cls_group() + 1), cls_n);
  long base = cls_group_share_begin(cls_n, cls_group());
  for (; base + CLS_TILE <= end; base += CLS_TILE) {
    cls_key held[CLS_ITEMS];
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) held[row] = keys[base + lane + row * CLS_GROUP_SIZE];
    for (int k = 0; k < passes; ++k) {
#pragma unroll
      for (int row = 0; row < CLS_ITEMS; ++row) {
        atomic_inc(counts + k * CLS_BINS + cls_digit(held[row], first_pass + k, CLS_ARGS));
      }
    }
  }
  for (long i = base + lane; i < end; i += CLS_GROUP_SIZE) {
    for (int k = 0; k < passes; ++k) atomic_inc(counts + k * CLS_BINS + cls_digit(keys[i], first_pass + k, CLS_ARGS));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
