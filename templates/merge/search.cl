// Finds the places of cls_needles among cls_keys. A work-item searches for CLS_ITEMS needles in step, so that their
// loads are in flight together. The prelude supplies CLS_INDEX, the unsigned CLS_COUNT, and three switches.
//
// CLS_IS_UPPER: a place is after the equal keys.
// CLS_COUNTS_MATCHES: `matches` gets the number of those.
// CLS_MAKES_PAIRS: the needles are the numbers of a join's pairs, and the keys where each left key's pairs end. So a
// place is a left index. `matches` gets the right one, from that left key's first match in cls_needles.
#include "block/load.cl"
#include "block/prefetch.cl"
#include "block/store.cl"

typedef CLS_COUNT cls_place;

CLS_INLINE bool cls_precedes(cls_key key, cls_key needle, bool is_upper, CLS_PARAMS) {
  return is_upper ? !cls_less(needle, key, CLS_ARGS) : cls_less(key, needle, CLS_ARGS);
}

CLS_INLINE cls_place cls_key_count(CLS_PARAMS) {
  return cls_least_count(cls_key_limits, cls_key_limits_at, cls_key_limits_form, cls_key_capacity);
}

// Moves each place past those of the next `length` keys that precede its needle.
CLS_INLINE void cls_advance(cls_place* places, const cls_key* needles, cls_place length, bool is_upper, CLS_PARAMS) {
  for (; length > 0; length /= 2) {
    const cls_place step = length - length / 2;
    global const cls_key* probes = cls_keys + cls_keys_at + (step - 1);
    CLS_FOR_ROWS(row) places[row] += cls_precedes(probes[places[row]], needles[row], is_upper, CLS_ARGS) ? step : 0;
  }
}

// Of `count` needles that lie `stride` apart. The rows past the end repeat the last.
CLS_INLINE void cls_load_needles(cls_key* needles, long base, long count, long stride, CLS_PARAMS) {
  const int id = get_local_id(0), last = cls_filled(base, count) - 1;
#if CLS_MAKES_PAIRS
  CLS_LOAD(needles, CLS_GROUP_SIZE, (base + min(id + ahead, last)) * stride)
#else
  global const cls_key* first = cls_needles + cls_needles_at + base * stride;
  CLS_LOAD(needles, CLS_GROUP_SIZE, first[min(id + ahead, last) * stride])
#endif
}

// All of them lie in [low, high). Mostly they are few, and one load shows that.
CLS_INLINE void cls_count_matches(cls_place* counts, const cls_place* places, const cls_key* needles, cls_place low,
                                  cls_place high, CLS_PARAMS) {
  const cls_place few = 7;
  bool are_few = high - low > few;
  CLS_FOR_ROWS(row) {
    if (high - places[row] > few)
      are_few &= !cls_precedes(cls_keys[cls_keys_at + places[row] + few], needles[row], true, CLS_ARGS);
  }
  CLS_FOR_ROWS(row) counts[row] = are_few ? min(places[row], high - few) : low;
  cls_advance(counts, needles, are_few ? few : high - low, true, CLS_ARGS);
  CLS_FOR_ROWS(row) counts[row] = max(counts[row], places[row]) - places[row];
}

// Stores a tile's results.
CLS_INLINE void cls_report(global CLS_INDEX* found, global CLS_INDEX* matches, int filled, const cls_place* places,
                           const cls_key* needles, cls_place low, cls_place high, CLS_PARAMS) {
  const int id = get_local_id(0);
  CLS_SCATTER(filled, (found + id)[row * CLS_GROUP_SIZE] = places[row])
#if CLS_COUNTS_MATCHES || CLS_MAKES_PAIRS
  cls_place others[CLS_ITEMS];
#if CLS_COUNTS_MATCHES
  cls_count_matches(others, places, needles, low, high, CLS_ARGS);
#else
  CLS_FOR_ROWS(row) {
    const cls_place left = places[row], earlier_pairs = left > 0 ? cls_keys[cls_keys_at + left - 1] : 0;
    others[row] = cls_needles[cls_needles_at + left] + (needles[row] - earlier_pairs);
  }
#endif
  CLS_SCATTER(filled, (matches + id)[row * CLS_GROUP_SIZE] = others[row])
#endif
}

// Needles in any order: every `stride`-th of them. Scattered loads are dear, so a search takes its first steps among
// evenly spaced samples in local memory. They form a tree in which node k has the children 2k and 2k + 1.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(anywhere)(global CLS_INDEX* restrict found, global CLS_INDEX* restrict matches, long stride,
                        CLS_KERNEL_PARAMS) {
  local cls_key samples[CLS_SAMPLES];
  CLS_ENTER();
  const long count = cls_divide_up(cls_n, stride), size = cls_key_count(CLS_ARGS);
  const long begin = cls_tiles_share(count, cls_group()), end = min(cls_tiles_share(count, cls_group() + 1), count);
  const int depth = 63 - clz(clamp(min(size + 1, end - begin), 1L, (long)CLS_SAMPLES)), leaves = 1 << depth;
  const long spacing = (size >> depth) + 1;
  for (int node = 1 + get_local_id(0); node < leaves; node += CLS_GROUP_SIZE) {
    const int level = 31 - clz(node), rank = (2 * (node - (1 << level)) + 1) << (depth - 1 - level);
    samples[node] = cls_keys[cls_keys_at + min(rank * spacing, size) - 1];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (long base = begin; base < end; base += CLS_TILE) {
    cls_key needles[CLS_ITEMS];
    cls_place places[CLS_ITEMS];
    cls_load_needles(needles, base, count, stride, CLS_ARGS);
    CLS_FOR_ROWS(row) places[row] = 1;
    for (int level = 0; level < depth; ++level) {
      CLS_FOR_ROWS(row)
        places[row] += places[row] + cls_precedes(samples[places[row]], needles[row], CLS_IS_UPPER, CLS_ARGS);
    }
    CLS_FOR_ROWS(row) places[row] = min((long)(places[row] - leaves) * spacing, size + 1 - spacing);
    cls_advance(places, needles, spacing - 1, CLS_IS_UPPER, CLS_ARGS);
    cls_report(found + base, matches + base, cls_filled(base, count), places, needles, 0, size, CLS_ARGS);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}

// Sorted needles. `anywhere` has searched for each tile's first, so a tile's places lie between two of those.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(between)(global CLS_INDEX* restrict found, global CLS_INDEX* restrict matches,
                       global const CLS_INDEX* restrict tiles_found, global const CLS_INDEX* restrict tiles_matches,
                       CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long tiles = cls_tiles(cls_n), end = cls_even_share(tiles, cls_group() + 1, cls_groups());
  for (long tile = cls_even_share(tiles, cls_group(), cls_groups()); tile < end; ++tile) {
    const long base = tile * CLS_TILE;
    cls_key needles[CLS_ITEMS];
    cls_place places[CLS_ITEMS];
    cls_load_needles(needles, base, cls_n, 1, CLS_ARGS);
    const cls_place low = tiles_found[tile];
    const cls_place next = tile + 1 == tiles
                               ? cls_key_count(CLS_ARGS)
                               : tiles_found[tile + 1] + (CLS_COUNTS_MATCHES ? tiles_matches[tile + 1] : 0);
    const cls_place high = max(low, next);
    if (CLS_PTX && high - low <= 4 * CLS_TILE) {  // Otherwise each step would wait for memory.
      const uint bytes = (high - low) * sizeof(cls_key);
      cls_prefetch_bytes((global const char*)(cls_keys + cls_keys_at + low), bytes);
      if (CLS_MAKES_PAIRS) cls_prefetch_bytes((global const char*)(cls_needles + cls_needles_at + low), bytes);
    }
    CLS_FOR_ROWS(row) places[row] = low;
    cls_advance(places, needles, high - low, CLS_IS_UPPER, CLS_ARGS);
    cls_report(found + base, matches + base, cls_filled(base, cls_n), places, needles, low, high, CLS_ARGS);
  }
  CLS_LEAVE();
}
