// Reduction in one launch. The group that starts last folds the others' partials as they come, so it waits only for
// groups that are running. That is usually the grid's last, which therefore has no share, unless it is alone.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(whole)(global cls_value* out, long out_offset, global ulong* words, long stamp, long start, long stride,
                     CLS_KERNEL_PARAMS) {
  local cls_value totals[CLS_GROUP_SIZE];
  local int ticket;
  CLS_ENTER();
  const cls_slate slate = {words, stamp};
  const int lane = get_local_id(0), group = cls_group(), last = cls_groups() - 1, shares = max(last, 1);
  int drawn = 0;  // Not needed until the share is done, so no load waits for it.
  if (lane == 0 && group < last) drawn = cls_count_start(slate);
  cls_value total = group < shares ? cls_reduce_share(shares, start, stride, CLS_ARGS) : cls_neutral(CLS_ARGS);
  total = cls_fold_share(total, totals, CLS_ARGS);
  if (lane == 0) {
    if (last == 0) {
      out[out_offset] = total;
    } else if (group < last) {
      cls_post_state(slate, group, 0, total);
    } else {
      drawn = cls_count_start(slate);
    }
    ticket = drawn;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  // The others go through the motions, since PoCL miscompiles a branch around a barrier.
  const int awaited = ticket == shares ? shares : 0;
  total = cls_neutral(CLS_ARGS);
  for (int share = lane; share < awaited; share += CLS_GROUP_SIZE) {
    cls_value partial;
    cls_await_state(slate, share, &partial);
    total = cls_accumulate(share >= CLS_GROUP_SIZE, total, partial, CLS_ARGS);
  }
  total = cls_fold_group(total, cls_live_lanes(awaited), totals, CLS_ARGS);
  if (lane == 0 && awaited > 0) {
    cls_clear_starts(slate);
    out[out_offset] = total;
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
