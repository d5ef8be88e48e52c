// A search for sorted needles on a GPU. One launch finds each tile's bracket, and another searches within those, in
// local memory where they fit.
#include "block/prefetch.cl"
#include "search/common.cl"

typedef local const cls_key* cls_local_keys;
#define CLS_PREFIX cls_local
#include "search/in_step.cl"
#undef CLS_PREFIX

typedef struct {
  cls_key needle;
  uint is_upper;
} cls_query;

CLS_INLINE bool cls_precedes(long index, cls_query query, CLS_PARAMS) {
  return cls_is_before(cls_keys[cls_keys_at + index], query.needle, query.is_upper, CLS_ARGS);
}

#define CLS_PREFIX cls
#include "block/search.cl"
#undef CLS_PREFIX

CLS_KERNEL(CLS_CUT_GROUP_SIZE) void CLS_NAME(cut)(global long* brackets, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  for (long end = get_global_id(0); end < 2 * cls_tiles(cls_n); end += cls_groups() * CLS_CUT_GROUP_SIZE) {
    const long base = end / 2 * CLS_TILE;
    const cls_query query = {cls_needle(base, end % 2 * (cls_filled(base, cls_n) - 1), CLS_ARGS), end % 2};
    brackets[end] = cls_partition_point(cls_key_count(CLS_ARGS), query, CLS_ARGS);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}

CLS_INLINE void cls_search_bracket(local cls_key* staged, global CLS_INDEX* found, global CLS_INDEX* found_too,
                                   long base, cls_place low, cls_place high, CLS_PARAMS) {
  low = cls_bracket_begin(low);
  const cls_place length = max(low, high) - low;
  const cls_global_keys keys = cls_keys + cls_keys_at + low;
  const bool is_staged = length <= CLS_SAMPLES;
  cls_key needles[CLS_ITEMS];
  cls_load_needles(needles, base, CLS_ARGS);
  CLS_STORE(staged, keys, is_staged ? length : 0);
  if (CLS_PTX && CLS_MAKES_PAIRS && is_staged)
    cls_prefetch_bytes((global const char*)(cls_needles + cls_needles_at + low), length * sizeof(cls_key));
  barrier(CLK_LOCAL_MEM_FENCE);

  cls_place places[CLS_ITEMS], seconds[CLS_ITEMS];
  if (is_staged) {
    cls_local_search(staged, length, needles, places, seconds, CLS_ARGS);
  } else {
    cls_global_search(keys, length, needles, places, seconds, CLS_ARGS);
  }
  cls_report(found, found_too, base, low, places, seconds, CLS_ARGS);
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(between)(global CLS_INDEX* restrict found, global CLS_INDEX* restrict found_too,
                       global const long* restrict brackets, CLS_KERNEL_PARAMS) {
  local cls_key staged[CLS_SAMPLES];
  CLS_ENTER();
  const long tiles = cls_launch_tiles(cls_n);
  if (cls_is_spare(tiles)) return;
  CLS_FOR_OWN_TILES(tile, tiles) {
    cls_search_bracket(staged, found, found_too, tile * CLS_TILE, brackets[2 * tile], brackets[2 * tile + 1], CLS_ARGS);
    CLS_RECONVERGE();
  }
  CLS_LEAVE();
}
