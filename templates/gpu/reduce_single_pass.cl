// Reduction in one launch. With more than one share, a last group has none, and folds the others' partials as they
// come. It alone waits, so it cannot keep them from running.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(whole)(global cls_value* out, long out_offset, global ulong* words, long stamp, long start, long stride,
                     CLS_KERNEL_PARAMS) {
  local cls_value totals[CLS_GROUP_SIZE];
  if (cls_n < 0) return;
  const cls_slate slate = {words, stamp};
  const int group = get_group_id(0), last = get_num_groups(0) - 1, shares = max(last, 1);
  cls_value total = cls_neutral(CLS_ARGS);
  if (group < shares) {
    total = cls_reduce_share(shares, start, stride, CLS_ARGS);
  } else {
    for (int share = get_local_id(0); share < shares; share += CLS_GROUP_SIZE) {
      cls_value partial;
      cls_await_state(slate, share, &partial);
      total = cls_combine(total, partial, CLS_ARGS);
    }
  }
  total = cls_fold_group(total, totals, CLS_ARGS);
  if (get_local_id(0) == 0 && group < last) cls_post_state(slate, group, 0, total);
  if (get_local_id(0) == 0 && group == last) out[out_offset] = total;
  CLS_RECONVERGE();
}
