// Exact sums by segments. In a share, each short part has one work-item, and then the group takes the long ones in
// turn. The parts of a *split* segment, which several shares have, are posted under the number of the first.
#include "block/cuts.cl"
#include "exact/posted.cl"
#include "exact/table.cl"

CLS_INLINE bool cls_is_long(cls_bounds part) {
  return CLS_GROUP_SIZE > 1 && part.end - part.begin >= 4 * CLS_GROUP_SIZE;
}

CLS_INLINE void cls_deliver(cls_own_sum* sum, cls_share share, long segment, global CLS_RESULT* out, global int* posted,
                            CLS_PARAMS) {
  const long earlier = segment == share.from.segment ? share.from.j : 0;
  if (earlier > 0 || segment == share.to.segment) {
    cls_post_sum(posted + (cls_group() - cls_divide_up(earlier, cls_share_work(CLS_ARGS))) * CLS_WORDS, sum);
  } else {
    out[segment] = cls_rounded(sum);
  }
}

// A work-item has every CLS_GROUP_SIZE-th segment of the share. Returns the first long one of them, or LONG_MAX.
CLS_INLINE long cls_sum_short_parts(cls_own_sum* sum, cls_share share, global CLS_RESULT* out, global int* posted,
                                    CLS_PARAMS) {
  long first_long = LONG_MAX;
  for (long segment = share.from.segment + get_local_id(0); segment <= cls_last_segment(share);
       segment += CLS_GROUP_SIZE) {
    const cls_bounds part = cls_part_of(share, segment, CLS_ARGS);
    if (cls_is_long(part)) {
      first_long = min(first_long, segment);
    } else {
      cls_own_clear(sum);
      cls_own_add_run(sum, part.begin, 1, part.end - part.begin, CLS_ARGS);
      cls_deliver(sum, share, segment, out, posted, CLS_ARGS);
    }
  }
  return first_long;
}

CLS_INLINE long cls_next_long(cls_share share, long segment, CLS_PARAMS) {
  do segment += CLS_GROUP_SIZE;
  while (segment <= cls_last_segment(share) && !cls_is_long(cls_part_of(share, segment, CLS_ARGS)));
  return segment <= cls_last_segment(share) ? segment : LONG_MAX;
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(segments)(global CLS_RESULT* out, long out_offset, global int* posted, CLS_KERNEL_PARAMS) {
#if CLS_GROUP_SIZE > 1
  local cls_table table;
  local long offers[CLS_GROUP_SIZE];
  local int chosen[2];  // By turns, so that one can be reset while the other is read.
#endif
  CLS_ENTER();
  const cls_share share = cls_own_share(CLS_ARGS);
  if (!cls_is_before(share.from, share.to)) return;
  cls_own_sum sum;
  long own = cls_sum_short_parts(&sum, share, out + out_offset, posted, CLS_ARGS);
#if CLS_GROUP_SIZE > 1
  const int id = get_local_id(0);
  cls_clear_table(&table);
  if (id == 0) chosen[0] = -1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int turn = 0;; turn ^= 1) {
    offers[id] = own;
    if (own != LONG_MAX) atomic_max(chosen + turn, id);
    if (id == 0) chosen[turn ^ 1] = -1;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int offerer = chosen[turn];
    if (offerer < 0) break;
    const long segment = offers[offerer];
    const cls_bounds part = cls_part_of(share, segment, CLS_ARGS);
    if (id == offerer) own = cls_next_long(share, own, CLS_ARGS);
    if (id == 0) cls_own_clear(&sum);
    cls_add_together(&sum, &table, part.begin, part.end - part.begin, CLS_ARGS);
    if (id == 0) cls_deliver(&sum, share, segment, out + out_offset, posted, CLS_ARGS);
    CLS_RECONVERGE();
  }
#endif
  CLS_RECONVERGE();
  CLS_LEAVE();
}

// A work-item for each share.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(split)(global CLS_RESULT* out, long out_offset, global const int* posted, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long number = get_global_id(0);
  const cls_share tail =
      cls_tail_of((cls_share){cls_cut_before(number, CLS_ARGS), cls_cut_before(number + 1, CLS_ARGS)});
  if (tail.from.j == 0 && tail.to.j > 0)
    out[out_offset + tail.to.segment] = cls_round_posted(posted + number * CLS_WORDS, 1);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
