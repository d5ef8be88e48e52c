// What the searches for cls_needles among cls_keys share. The prelude supplies CLS_INDEX, the unsigned CLS_COUNT, and
// three switches.
//
// CLS_IS_UPPER: a needle's place is after the keys that equal it.
// CLS_COUNTS_MATCHES: a second result is the number of those.
// CLS_MAKES_PAIRS: the needles are the numbers of a join's pairs, and the keys where each left key's pairs end. So a
// place is a left index. The second result is the right one, from that left key's first match in cls_needles.
#include "block/load.cl"
#include "block/store.cl"

typedef CLS_COUNT cls_place;

#if CLS_GROUP_SIZE == 1  // A CPU's gathers are slower than its plain loads.
#define CLS_FOR_NEEDLES(row) CLS_LOOP_HINT(vectorize(disable) unroll_count(2)) for (int row = 0; row < CLS_ITEMS; ++row)
#else
#define CLS_FOR_NEEDLES CLS_FOR_ROWS
#endif

CLS_INLINE bool cls_is_before(cls_key key, cls_key needle, bool is_upper, CLS_PARAMS) {
  return is_upper ? !cls_less(needle, key, CLS_ARGS) : cls_less(key, needle, CLS_ARGS);
}

CLS_INLINE long cls_key_count(CLS_PARAMS) {
  return cls_least_count(cls_key_limits, cls_key_limits_at, cls_key_limits_form, cls_key_capacity);
}

CLS_INLINE cls_key cls_needle(long base, int slot, CLS_PARAMS) {
#if CLS_MAKES_PAIRS
  return base + slot;
#else
  return (cls_needles + cls_needles_at + base)[slot];
#endif
}

// The rows past the end repeat the last needle.
CLS_INLINE void cls_load_needles(cls_key* needles, long base, CLS_PARAMS) {
  const int id = get_local_id(0), last = cls_filled(base, cls_n) - 1;
  if (last == CLS_TILE - 1) {
    CLS_LOAD(needles, CLS_GROUP_SIZE, cls_needle(base + id, ahead, CLS_ARGS))
  } else {
    CLS_FOR_NEEDLES(row) needles[row] = cls_needle(base, min(row * CLS_GROUP_SIZE + id, last), CLS_ARGS);
  }
}

CLS_INLINE void cls_store_places(global CLS_INDEX* to, long base, const cls_place* places, CLS_PARAMS) {
  to += base + get_local_id(0);
  CLS_SCATTER(cls_filled(base, cls_n), to[row * CLS_GROUP_SIZE] = places[row])
}

// The places of a tile of sorted needles lie in a *bracket* of the keys. For pairs it has one more key at its start,
// where those of the first left key begin.
CLS_INLINE cls_place cls_bracket_begin(cls_place least_place) {
  return least_place - (CLS_MAKES_PAIRS && least_place > 0);
}

// Stores the results of a search in the bracket that begins at `low`, and leaves the places as it has stored them.
CLS_INLINE void cls_report(global CLS_INDEX* found, global CLS_INDEX* found_too, long base, cls_place low,
                           cls_place* places, cls_place* seconds, CLS_PARAMS) {
  CLS_FOR_NEEDLES(row) {
    places[row] += low;
#if CLS_MAKES_PAIRS
    seconds[row] += cls_needles[cls_needles_at + places[row]];
#endif
  }
  cls_store_places(found, base, places, CLS_ARGS);
  if (CLS_COUNTS_MATCHES || CLS_MAKES_PAIRS) cls_store_places(found_too, base, seconds, CLS_ARGS);
}

typedef global const cls_key* cls_global_keys;
#define CLS_PREFIX cls_global
#include "search/in_step.cl"
#undef CLS_PREFIX
