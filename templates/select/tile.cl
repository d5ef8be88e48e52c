// A work-group's selection from one tile: each test's result is a flag, whose rank places the element.
#include "block/rank_flags.cl"
#include "block/store.cl"
#include "select/common.cl"
#include "select/sieve_gpu.cl"

typedef struct {
  cls_element elements[CLS_TILE];  // The kept ones, then for a partition the rejected ones.
  cls_flag_storage ranks;
} cls_select_storage;

// After cls_count_flags, which gave `kept`.
CLS_INLINE void cls_pack_tile(local cls_select_storage* tile, const cls_element* elements, uint kept) {
  const uint id = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_FOR_ROWS(row) {
    bool is_kept;
    const uint before = cls_rank_flag(&tile->ranks, row, &is_kept);
    if (CLS_PARTITION) {
      tile->elements[is_kept ? before : kept + row * CLS_GROUP_SIZE + id - before] = elements[row];
    } else if (is_kept) {
      tile->elements[before] = elements[row];
    }
  }
}

// `before` is how many elements the earlier tiles keep.
CLS_INLINE void cls_write_tile(local const cls_select_storage* tile, long base, long before, int kept, CLS_PARAMS) {
  CLS_STORE(cls_kept + before, tile->elements, kept);
  if (CLS_PARTITION) CLS_STORE(cls_rejected + (base - before), tile->elements + kept, cls_filled(base, cls_n) - kept);
  if (get_local_id(0) == 0 && base + CLS_TILE >= cls_n) cls_write_count(before + kept, CLS_ARGS);
}

// A count of 0 leaves no tile to do that.
CLS_INLINE void cls_finish_if_empty(CLS_PARAMS) {
  if (CLS_IS_COUNTED && cls_n == 0 && get_global_id(0) == 0) cls_write_count(0, CLS_ARGS);
}
