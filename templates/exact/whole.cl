// The exact sum of a whole array. Each group sums an even share. It rounds that if it has an `out`, and else posts it.
#include "block/tile.cl"
#include "exact/posted.cl"
#include "exact/table.cl"

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(whole)(global CLS_RESULT* out, long out_offset, global int* posted, CLS_KERNEL_PARAMS) {
#if CLS_GROUP_SIZE > 1
  local cls_table table;
#endif
  CLS_ENTER();
  if (cls_is_spare(max(cls_tiles(cls_n), 1L))) return;
  const long first = cls_tiles_share(cls_n, cls_group());
  const long count = min(cls_tiles_share(cls_n, cls_group() + 1), cls_n) - first;
  cls_own_sum sum;
  cls_own_clear(&sum);
#if CLS_GROUP_SIZE > 1
  cls_clear_table(&table);
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_add_together(&sum, &table, first, count, CLS_ARGS);
#else
  cls_own_add_run(&sum, first, 1, count, CLS_ARGS);
#endif
  if (get_local_id(0) == 0 && out_offset < 0) cls_post_sum(posted, &sum);
  if (get_local_id(0) == 0 && out_offset >= 0) out[out_offset] = cls_rounded(&sum);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
