// Reduction in two launches, in which no group waits for another: the shares, then one group for their partials.
#include "reduction/share.cl"

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(shares)(global cls_value* out, long out_offset, long start, long stride, CLS_KERNEL_PARAMS) {
  local cls_fold_storage storage;
  CLS_ENTER();
  const long share = cls_group(), shares = cls_busy_groups(cls_most_shares(CLS_ARGS));
  if (cls_is_spare(shares)) return;
  cls_value total = cls_reduce_share(share, shares, start, stride, CLS_ARGS);
  total = cls_fold_group(storage, total, cls_live(cls_n - share * CLS_TILE_INDICES), CLS_ARGS);
  if (get_local_id(0) == 0) out[out_offset + share] = total;
  CLS_RECONVERGE();
  CLS_LEAVE();
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(partials)(global cls_value* out, long out_offset, global const cls_value* partials, long count,
                        CLS_KERNEL_PARAMS) {
  local cls_fold_storage storage;
  CLS_ENTER();
  if (CLS_IS_COUNTED) count = min(count, cls_most_shares(CLS_ARGS));
  cls_value total = cls_neutral(CLS_ARGS);
#pragma unroll 16
  for (int k = get_local_id(0); k < (int)count; k += CLS_GROUP_SIZE) {
    total = cls_accumulate(k >= CLS_GROUP_SIZE, total, partials[k], CLS_ARGS);
  }
  total = cls_fold_group(storage, total, cls_live(count), CLS_ARGS);
  if (get_local_id(0) == 0) out[out_offset] = total;
  CLS_RECONVERGE();
  CLS_LEAVE();
}
