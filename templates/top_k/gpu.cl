// A share's top k on a GPU. Tiles pass through registers, and the entries that beat a bound join a shortlist in local
// memory. When that overflows, a quickselect tightens the bound. All of it only compares entries, so clustered or equal
// keys cost no more than others. A work-item has at most 32 items, and a mask with a bit for each.
//
// Each loop is left just after one barrier. With a test before its first, PoCL would copy all the code that follows.
#include "block/load.cl"
#include "top_k/shares.cl"

#define CLS_HELD (CLS_CAPACITY / CLS_GROUP_SIZE)  // The shortlist's entries for each work-item; at most CLS_ITEMS.
#define CLS_SLOT(held) ((held)*CLS_GROUP_SIZE + (uint)get_local_id(0))
#define CLS_NO_LOT UINT_MAX

// Its sums only ever grow, since clearing one would take a barrier.
typedef struct {
  cls_entry entries[CLS_CAPACITY];
  uint offered;  // Also counts those that found no room.
  uint beaten;   // How many entries beat the pivots.
  uint lots[2];  // The least lot of this turn, and of the next.
} cls_shortlist;

// What every work-item remembers of the shortlist.
typedef struct {
  cls_entry bound;
  uint dropped;  // `offered` when the shortlist was last empty.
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
CLS_INLINE uint cls_lot_of(uint slot) { return ((slot + 1) * 0x9e3779b9u >> 1 & -CLS_CAPACITY) | slot; }

// Quickselect among the shortlist's entries, of which `held` are this work-item's; those in `pivots` may be tried as
// bounds. Finds a bound that from k to `most` of them beat, unless no more than k beat the old one.
CLS_INLINE void cls_tighten(local cls_shortlist* shortlist, cls_notes* notes, const cls_entry* held, uint pivots,
                            uint k, uint most) {
  for (;; notes->turn ^= 1) {
    uint lot = CLS_NO_LOT;
    if (pivots != 0) {
#pragma unroll
      for (int which = 0; which < CLS_HELD; ++which) {
        if (pivots >> which & 1) lot = min(lot, cls_lot_of(CLS_SLOT(which)));
      }
      atomic_min(&shortlist->lots[notes->turn], lot);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint least = shortlist->lots[notes->turn], slot = least % CLS_CAPACITY;
    if (least == CLS_NO_LOT) break;
    const cls_entry pivot = shortlist->entries[slot];
    const uint better = cls_beating(held, CLS_HELD, pivot);
    if (better != 0) atomic_add(&shortlist->beaten, popcount(better));
    if (get_local_id(0) == 0) shortlist->lots[notes->turn ^ 1] = CLS_NO_LOT;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint rank = shortlist->beaten - notes->beaten;
    notes->beaten += rank;
    if (rank >= k) notes->bound = pivot;
    pivots &= rank > most ? better : rank < k ? ~better : 0;
    if (lot == least) pivots &= ~(1u << slot / CLS_GROUP_SIZE);
  }
}

// Adds the `pending` items that beat the bound to the shortlist, and returns those that found no room.
CLS_INLINE uint cls_offer(local cls_shortlist* shortlist, cls_notes notes, const cls_entry* items, int count,
                          uint pending) {
  if (pending != 0) pending &= cls_beating(items, count, notes.bound);
  if (pending != 0) {
    uint slot = atomic_add(&shortlist->offered, popcount(pending)) - notes.dropped;
#pragma unroll
    for (int item = 0; item < count; ++item) {
      if ((pending >> item & 1) && slot < CLS_CAPACITY) {
        shortlist->entries[slot++] = items[item];
        pending &= ~(1u << item);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return pending;
}

// Leaves from k to `most` entries in a shortlist that was offered more.
CLS_INLINE void cls_prune(local cls_shortlist* shortlist, cls_notes* notes, uint count, uint k, uint most) {
  cls_entry held[CLS_HELD];
#pragma unroll
  for (int which = 0; which < CLS_HELD; ++which) {
    held[which] = CLS_SLOT(which) < count ? shortlist->entries[CLS_SLOT(which)] : CLS_NO_ENTRY;
  }
  notes->dropped += count;
  cls_tighten(shortlist, notes, held, cls_beating(held, CLS_HELD, notes->bound), k, most);
  cls_offer(shortlist, *notes, held, CLS_HELD, ~0u);
}

// Finds a first bound, while the shortlist is empty. Without one, all of the first tile would be offered to it.
// The tile's slots are dealt round into CLS_CAPACITY classes, and the best entry of each stands for its class in the
// shortlist. The bound is one that k of those beat, and so at least k of the tile. Few more do, whether the keys are
// random or in order, since good keys that are neighbours fall into different classes.
// The whole group must reach the barriers, so this is called for every tile, and does nothing unless it `is_due`.
CLS_INLINE void cls_seed(local cls_shortlist* shortlist, cls_notes* notes, const cls_entry* items, uint k,
                         bool is_due) {
  cls_entry best[CLS_HELD];  // Of this work-item's classes. Row `row` belongs to class `row % CLS_HELD`.
  uint pivots = 0;
  if (is_due) {
    CLS_FOR_ROWS(row) {
      if (row < CLS_HELD || cls_beats(items[row], best[row % CLS_HELD])) best[row % CLS_HELD] = items[row];
    }
#pragma unroll
    for (int which = 0; which < CLS_HELD; ++which) shortlist->entries[CLS_SLOT(which)] = best[which];
    pivots = cls_beating(best, CLS_HELD, notes->bound);
  }
  cls_tighten(shortlist, notes, best, pivots, k, k + k / 4);
}

// `left` counts from this work-item's first slot to the share's end. Slots past that never beat a bound.
CLS_INLINE void cls_load_tile(cls_entry* items, cls_share share, cls_place base, int left, bool merges, CLS_PARAMS) {
  const cls_place own = base + get_local_id(0);
  if (merges) {
    CLS_LOAD_PARTIAL(items, CLS_GROUP_SIZE, left, (share.lists + own)[ahead], CLS_NO_ENTRY)
    return;
  }
  cls_key bits[CLS_ITEMS];
  CLS_LOAD_PARTIAL(bits, CLS_GROUP_SIZE, left, cls_bits_at(share.segment, share.first + own + ahead, CLS_ARGS), 0)
  CLS_LOAD(items, CLS_GROUP_SIZE,
           cls_entry_of(ahead < left ? cls_code_for(bits[row]) : CLS_WORST_CODE, share.first + own + ahead))
}

CLS_INLINE void cls_select_share(local cls_shortlist* shortlist, cls_share share, bool merges, CLS_PARAMS) {
  cls_notes notes = {cls_entry_of(CLS_WORST_CODE, merges ? share.segment.size : share.first + share.length)};
  if (get_local_id(0) == 0) {
    shortlist->offered = shortlist->beaten = 0;
    shortlist->lots[0] = CLS_NO_LOT;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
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
    cls_seed(shortlist, &notes, items, k, done == 0 && share.length > CLS_CAPACITY);
    const uint most = ++done < tiles ? CLS_CAPACITY : cls_most_to_deliver(share);
    for (uint pending = ~0u;;) {
      pending = cls_offer(shortlist, notes, items, CLS_ITEMS, pending);
      count = shortlist->offered - notes.dropped;
      if (count <= most) break;
      cls_prune(shortlist, &notes, count, k, count > CLS_CAPACITY ? k + k / 4 : most);
    }
  } while (done < tiles);
  cls_deliver(shortlist->entries, count, share, CLS_ARGS);
}
