// A share's top k on a GPU. Tiles pass through registers, and the entries that beat a bound join a pool in local
// memory. When that overflows, a quickselect tightens the bound. All of it only compares entries, so clustered or equal
// keys cost no more than others. A work-item has at most 32 items, and a mask with a bit for each.
//
// Each loop is left just after one barrier. With a test before its first, PoCL would copy all the code that follows.
#define CLS_TILE (CLS_GROUP_SIZE * CLS_ITEMS)
#define CLS_HELD (CLS_ROOM / CLS_GROUP_SIZE)  // The pool's entries for each work-item; at most CLS_ITEMS.
#define CLS_SLOT(held) ((held)*CLS_GROUP_SIZE + (uint)get_local_id(0))
#define CLS_NO_LOT UINT_MAX

// Its sums only ever grow, since clearing one would take a barrier.
typedef struct {
  cls_entry entries[CLS_ROOM];
  uint offered;  // Also counts those that found no room.
  uint beaten;   // How many entries beat the pivots.
  uint lots[2];  // The least lot of this turn, and of the next.
} cls_pool;

// What every work-item remembers of the pool.
typedef struct {
  cls_entry bound;
  uint dropped;  // `offered` when the pool was last empty.
  uint beaten, turn;
} cls_notes;

CLS_INLINE uint cls_beating(const cls_entry* items, int count, cls_entry bound) {
  uint mask = 0;
#pragma unroll
  for (int item = 0; item < count; ++item) {
    if (cls_beats(items[item], bound)) mask |= 1u << item;
  }
  return mask;
}

// Scrambles the slots, so that pivots are as good as random on ordered input. The low bits keep the slot.
CLS_INLINE uint cls_lot_of(uint slot) { return ((slot + 1) * 0x9e3779b9u >> 1 & -CLS_ROOM) | slot; }

// Quickselect among the pool's entries, of which `held` are this work-item's; those in `open` may be pivots. Finds a
// bound that from k to `most` of them beat, unless no more than k beat the old one.
CLS_INLINE void cls_tighten(local cls_pool* pool, cls_notes* notes, const cls_entry* held, uint open, uint k,
                            uint most) {
  for (;; notes->turn ^= 1) {
    uint lot = CLS_NO_LOT;
    if (open != 0) {
#pragma unroll
      for (int which = 0; which < CLS_HELD; ++which) {
        if (open >> which & 1) lot = min(lot, cls_lot_of(CLS_SLOT(which)));
      }
      atomic_min(&pool->lots[notes->turn], lot);
    }
    CLS_SYNC();
    const uint least = pool->lots[notes->turn], slot = least % CLS_ROOM;
    if (least == CLS_NO_LOT) break;
    const cls_entry pivot = pool->entries[slot];
    const uint better = cls_beating(held, CLS_HELD, pivot);
    if (better != 0) atomic_add(&pool->beaten, popcount(better));
    if (get_local_id(0) == 0) pool->lots[notes->turn ^ 1] = CLS_NO_LOT;
    CLS_SYNC();
    const uint rank = pool->beaten - notes->beaten;
    notes->beaten += rank;
    if (rank >= k) notes->bound = pivot;
    open &= rank > most ? better : rank < k ? ~better : 0;
    if (lot == least) open &= ~(1u << slot / CLS_GROUP_SIZE);
  }
}

// Adds the `pending` items that beat the bound to the pool, and returns those that found no room.
CLS_INLINE uint cls_offer(local cls_pool* pool, cls_notes notes, const cls_entry* items, int count, uint pending) {
  if (pending != 0) pending &= cls_beating(items, count, notes.bound);
  if (pending != 0) {
    uint slot = atomic_add(&pool->offered, popcount(pending)) - notes.dropped;
#pragma unroll
    for (int item = 0; item < count; ++item) {
      if ((pending >> item & 1) && slot < CLS_ROOM) {
        pool->entries[slot++] = items[item];
        pending &= ~(1u << item);
      }
    }
  }
  CLS_SYNC();
  return pending;
}

// Leaves from k to `most` entries in a pool that was offered more.
CLS_INLINE void cls_prune(local cls_pool* pool, cls_notes* notes, uint count, uint k, uint most) {
  cls_entry held[CLS_HELD];
#pragma unroll
  for (int which = 0; which < CLS_HELD; ++which) {
    held[which] = CLS_SLOT(which) < count ? pool->entries[CLS_SLOT(which)] : CLS_NO_ENTRY;
  }
  notes->dropped += count;
  cls_tighten(pool, notes, held, cls_beating(held, CLS_HELD, notes->bound), k, most);
  cls_offer(pool, *notes, held, CLS_HELD, ~0u);
}

// A first bound, while the pool is empty: deal the tile into CLS_ROOM hands, and take the k-th of the hands' best.
// Neighbouring keys go to different hands, so few more than k pass it, whether they are random or in order.
CLS_INLINE void cls_seed(local cls_pool* pool, cls_notes* notes, const cls_entry* items, uint k, bool is_due) {
  cls_entry best[CLS_HELD];
  uint open = 0;
  if (is_due) {
#pragma unroll
    for (int item = 0; item < CLS_ITEMS; ++item) {
      if (item < CLS_HELD || cls_beats(items[item], best[item % CLS_HELD])) best[item % CLS_HELD] = items[item];
    }
#pragma unroll
    for (int which = 0; which < CLS_HELD; ++which) pool->entries[CLS_SLOT(which)] = best[which];
    open = cls_beating(best, CLS_HELD, notes->bound);
  }
  cls_tighten(pool, notes, best, open, k, k + k / 4);
}

// `left` counts from this work-item's first slot to the share's end. Slots past that never beat a bound.
CLS_INLINE void cls_load_tile(cls_entry* items, cls_share share, cls_place base, int left, bool merges, CLS_PARAMS) {
  const cls_place own = base + get_local_id(0);
  cls_key bits[CLS_ITEMS];
#pragma unroll
  for (int item = 0; item < CLS_ITEMS; ++item) {  // Nothing here uses a load, so all are in flight at once.
    const int ahead = item * CLS_GROUP_SIZE;
    if (merges) items[item] = ahead < left ? (share.lists + own)[ahead] : CLS_NO_ENTRY;
    if (!merges) bits[item] = ahead < left ? cls_bits_at(share.segment, share.first + own + ahead, CLS_ARGS) : 0;
  }
#pragma unroll
  for (int item = 0; item < CLS_ITEMS && !merges; ++item) {
    const int ahead = item * CLS_GROUP_SIZE;
    items[item] = cls_entry_of(ahead < left ? cls_code_for(bits[item]) : CLS_WORST_CODE, share.first + own + ahead);
  }
}

CLS_INLINE void cls_select_share(local cls_pool* pool, cls_share share, bool merges, CLS_PARAMS) {
  cls_notes notes = {cls_entry_of(CLS_WORST_CODE, merges ? share.segment.size : share.first + share.length)};
  if (get_local_id(0) == 0) {
    pool->offered = pool->beaten = 0;
    pool->lots[0] = CLS_NO_LOT;
  }
  CLS_SYNC();
  const uint k = share.k;
  const cls_place tiles = (share.length + CLS_TILE - 1) / CLS_TILE;
  uint count;
  cls_place done = 0;
  do {
    // The first tile, then backwards from the last: ordered input has its best keys at one end.
    cls_entry items[CLS_ITEMS];
    const cls_place base = (done == 0 ? 0 : tiles - done) * CLS_TILE;
    if (CLS_HAS_KEY_ARRAY && !merges && share.length - base >= CLS_TILE) {
      cls_load_tile(items, share, base, CLS_TILE, false, CLS_ARGS);
    } else {
      const int filled = min(share.length - base, (cls_place)CLS_TILE);
      cls_load_tile(items, share, base, filled - (int)get_local_id(0), merges, CLS_ARGS);
    }
    cls_seed(pool, &notes, items, k, done == 0 && share.length > CLS_ROOM);
    const uint most = ++done < tiles ? CLS_ROOM : cls_most_to_deliver(share);
    for (uint pending = ~0u;;) {
      pending = cls_offer(pool, notes, items, CLS_ITEMS, pending);
      count = pool->offered - notes.dropped;
      if (count <= most) break;
      cls_prune(pool, &notes, count, k, count > CLS_ROOM ? k + k / 4 : most);
    }
  } while (done < tiles);
  cls_deliver(pool->entries, count, share, CLS_ARGS);
}
