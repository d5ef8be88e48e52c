// Joins the parts of the segments that several shares have. `tails` has the result of each share's tail, if it has one.
// A work-item for each share finds the result from that segment's start to the share's end. With CLS_SCANS, that goes
// to `out` at the share's number. Otherwise `out` has a result for each segment, which lacks all but the last part.
#include "block/cuts.cl"
#include "segments/restart.cl"

// Brings the tails before `share` that belong to the segment in which it begins. The last work-items have some each.
CLS_INLINE cls_run_partial cls_earlier_tails(global const cls_value* tails, long share, CLS_PARAMS) {
  const int count = cls_divide_up(cls_cut_before(share, CLS_ARGS).j, cls_share_work(CLS_ARGS));
  const int each = cls_divide_up(count, CLS_GROUP_SIZE), first = share - count;
  const int end = share - (CLS_GROUP_SIZE - 1 - (int)get_local_id(0)) * each, begin = max(end - each, first);
  cls_value total = begin < end ? tails[begin] : cls_neutral(CLS_ARGS);
#pragma unroll 8
  for (int other = begin + 1; other < end; ++other) total = cls_join(total, tails[other], CLS_ARGS);
  return cls_run_make_partial(total, begin == first);
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(carry)(global cls_value* out, long out_offset, global const cls_value* tails, CLS_KERNEL_PARAMS) {
  local cls_run_group_storage earlier, partials;
  CLS_ENTER();
  const int id = get_local_id(0);
  const long share = get_global_id(0);
  const cls_cut from = cls_cut_before(share, CLS_ARGS), to = cls_cut_before(share + 1, CLS_ARGS);
  const bool has_tail = to.j > 0, has_start = !has_tail || from.segment < to.segment || from.j == 0;
  cls_value total = has_tail ? tails[share] : cls_neutral(CLS_ARGS);

  cls_run_scan_sub_groups(earlier, cls_earlier_tails(tails, share - id, CLS_ARGS), CLS_ARGS);
  const cls_value before_group = cls_run_group_total(earlier, CLS_ARGS);
  if (id == 0) total = cls_run_combine(before_group, total, has_start, CLS_ARGS);
  cls_run_scan_sub_groups(partials, cls_run_make_partial(total, has_start), CLS_ARGS);
  total = cls_run_before(partials, id + 1, CLS_ARGS).value;

  if (CLS_SCANS && has_tail) out[out_offset + share] = total;
  if (!CLS_SCANS && has_tail && cls_cut_before(share + 2, CLS_ARGS).segment > to.segment)
    out[out_offset + to.segment] = cls_join(total, out[out_offset + to.segment], CLS_ARGS);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
