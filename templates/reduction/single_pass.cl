// Reduction in one launch. With more than one share, the group that starts last has none, and folds the others'
// partials as they come. So it waits only for groups that are running.
#include "reduction/share.cl"
#define CLS_PREFIX cls
#include "block/post.cl"
#undef CLS_PREFIX

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(whole)(global cls_value* out, long out_offset, global ulong* words, long epoch, long start, long stride,
                     CLS_KERNEL_PARAMS) {
  local cls_fold_storage storage;
  local int ticket;
  CLS_ENTER();
  const long most = cls_most_shares(CLS_ARGS), groups = cls_busy_groups(most > 1 ? most + 1 : 1);
  if (cls_is_spare(groups)) return;
  const cls_tile_states states = {words, epoch};
  const int group = cls_place_at_start(&ticket, states, groups), last = groups - 1, shares = max(last, 1);
  cls_value total = cls_neutral(CLS_ARGS);
  if (group < shares) {
    total = cls_reduce_share(group, shares, start, stride, CLS_ARGS);
  } else {
    for (int share = get_local_id(0); share < shares; share += CLS_GROUP_SIZE) {
      cls_value partial;
      while (!cls_peek_state(states, share, &partial)) continue;
      total = cls_accumulate(share >= CLS_GROUP_SIZE, total, partial, CLS_ARGS);
    }
  }
  const int live = cls_live(group < shares ? cls_n - (long)group * CLS_TILE_INDICES : shares);
  total = cls_fold_group(storage, total, live, CLS_ARGS);
  if (get_local_id(0) == 0 && group < last) cls_post_state(states, group, CLS_TOTAL, total);
  if (get_local_id(0) == 0 && group == last) out[out_offset] = total;
  CLS_RECONVERGE();
  CLS_LEAVE();
}
