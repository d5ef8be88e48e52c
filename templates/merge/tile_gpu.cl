// A work-group's merge in local memory. Each work-item finds its cut, and merges CLS_ITEMS consecutive keys into
// registers; that is odd, so that neighbours use different banks. Values stay in global memory, and are
// fetched by the *origin* of their key: the slot in which it came.
#include "block/store.cl"
#include "merge/alarm.cl"
#include "merge/staging.cl"

typedef struct {
  cls_key keys[CLS_SLOTS];
  ushort origins[CLS_HAS_PAYLOAD ? CLS_SLOTS : 1];
  ushort cuts[CLS_GROUP_SIZE];
  CLS_ALIGN_FOR_COPIES
} cls_tile_storage;

// Merges runs that lie side by side from slot `begin` on, in place; the work-items whose slots those are call it with
// the same runs. The origins go along, or if `is_first` begin here. Barriers: two, of which one ends it.
CLS_INLINE void cls_merge_slots(local cls_tile_storage* tile, cls_local_sides runs, int begin, bool is_first,
                                cls_alarm alarm, CLS_PARAMS) {
  const int id = get_local_id(0), own = id * CLS_ITEMS, middle = begin + runs.a_count, end = middle + runs.b_count;
  const int diagonal = min(own, end) - begin, cut = cls_local_cut(runs, diagonal, CLS_ARGS);
  int a = begin + cut, b = middle + diagonal - cut;
  tile->cuts[id] = a;

  cls_key rows[CLS_ITEMS], a_key = tile->keys[a], b_key = tile->keys[b];
  ushort origins[CLS_ITEMS];
  CLS_FOR_ROWS(row) {
    const bool is_b =
        b < end &&
        (a >= middle || (cls_local_may_swap(runs, a - begin, b - middle) && cls_less(b_key, a_key, CLS_ARGS)));
    const int slot = is_b ? b : a;
    rows[row] = is_b ? b_key : a_key;
    if (CLS_HAS_PAYLOAD && is_first) tile->origins[own + row] = slot;
    if (CLS_HAS_PAYLOAD && !is_first) origins[row] = tile->origins[slot];
    if (is_b) {
      b_key = tile->keys[++b];
    } else {
      a_key = tile->keys[++a];
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_FOR_ROWS(row) {
    tile->keys[own + row] = rows[row];
    if (CLS_HAS_PAYLOAD && !is_first) tile->origins[own + row] = origins[row];
  }
  if (own + CLS_ITEMS < end && tile->cuts[id + 1] != a) cls_raise(alarm);
  barrier(CLK_LOCAL_MEM_FENCE);
}

// Stores a tile's keys, and for each the `value` of its `origin`.
#define CLS_STORE_TILE(tile, filled, to, to_values, value)                                              \
  do {                                                                                                  \
    const int id = get_local_id(0);                                                                     \
    cls_payload values[CLS_ITEMS];                                                                      \
    CLS_FOR_ROWS(row) {                                                                                 \
      const int slot = row * CLS_GROUP_SIZE + id, origin = CLS_HAS_PAYLOAD ? (tile)->origins[slot] : 0; \
      if (CLS_HAS_PAYLOAD && slot < (filled)) values[row] = (value);                                    \
    }                                                                                                   \
    CLS_SCATTER(filled, ((to) + id)[row * CLS_GROUP_SIZE] = (tile)->keys[row * CLS_GROUP_SIZE + id])    \
    if (CLS_HAS_PAYLOAD) {                                                                              \
      CLS_SCATTER(filled, ((to_values) + id)[row * CLS_GROUP_SIZE] = values[row])                       \
    }                                                                                                   \
  } while (0)

CLS_INLINE void cls_merge_part(local cls_tile_storage* tile, cls_runs part, global cls_key* to,
                               global cls_payload* to_values, cls_alarm alarm, CLS_PARAMS) {
  const cls_local_sides runs = cls_stage(tile->keys, part.keys);
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_merge_slots(tile, runs, 0, true, alarm, CLS_ARGS);
  global const cls_payload* b_values = part.b_values - runs.a_count;
  CLS_STORE_TILE(tile, runs.a_count + runs.b_count, to, to_values,
                 (origin < runs.a_count ? part.a_values : b_values)[origin]);
}
