// Map by segments that are not uniform, with its plan in the same launch. The groups that start first each measure a
// *chunk* of the segments, of which each work-item has a *strip*. They post the chunk's work, and for each strip the
// work before it. The other groups wait for those, and so only for groups that are running, and find their own cuts.
#include "segments/map.cl"
#include "segments/work.cl"
#define CLS_PREFIX cls_count
#include "block/post.cl"
#undef CLS_PREFIX

typedef struct {
  cls_tile_states states;  // The chunks', the strips', and that of all.
  long segments, strip;
  int chunks;  // At most CLS_WINDOW_SEGMENTS.
} cls_plan;

CLS_INLINE long cls_await_work(cls_plan plan, long state) {
  cls_count work;
  while (!cls_count_peek_state(plan.states, state, &work)) continue;
  return work;
}

CLS_INLINE long cls_own_strip(int chunk) { return (long)chunk * CLS_GROUP_SIZE + get_local_id(0); }

CLS_INLINE long cls_measure_strip(cls_plan plan, int chunk, CLS_PARAMS) {
  const long first = cls_own_strip(chunk) * plan.strip, end = min(first + plan.strip, plan.segments);
  long work = 0;
  if (cls_have_int_bounds(CLS_ARGS)) {  // With no test between them, the loads are in flight together.
#pragma unroll 4
    for (long segment = first; segment < end; ++segment) work += cls_work_of(segment, CLS_ARGS);
  } else {
#pragma unroll 1
    for (long segment = first; segment < end; ++segment) work += cls_work_of(segment, CLS_ARGS);
  }
  return work;
}

// Finds the cuts that come `first` and `first + each` after the start, unless that is past the end. Each is
// written by the work-item in whose strip it lies. A small call's time is a chain of trips to memory, so the four
// states are read together.
CLS_INLINE void cls_seek_cuts(local cls_cut* cuts, long first, long each, local const long* before_chunk, cls_plan plan,
                              CLS_PARAMS) {
  long chunks[2] = {0, 0};
  cls_count before[2], after[2];
#pragma unroll
  for (int k = 0; k < 2; ++k) CLS_FIND_LAST(before_chunk, chunks[k], plan.chunks, first + k * each)
  bool have_come;
  do {
    have_come = true;
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      const long strip = plan.chunks + cls_own_strip(chunks[k]);
      have_come &= cls_count_peek_state(plan.states, strip, before + k) != 0;
      have_come &= cls_count_peek_state(plan.states, get_local_id(0) + 1 < CLS_GROUP_SIZE ? strip + 1 : chunks[k],
                                        after + k) != 0;
    }
  } while (!have_come);
#pragma unroll
  for (int k = 0; k < 2; ++k) {
    const cls_count work = first + k * each - before_chunk[chunks[k]];
    if (work < before[k] || work >= after[k]) continue;
    const cls_cut cut = {cls_own_strip(chunks[k]) * plan.strip, work - before[k]};
    cuts[k] = plan.strip == 1 ? cut : cls_cut_within(cut.segment, cut.j, CLS_ARGS);
  }
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(plan_and_visit)(global ulong* words, long epoch, CLS_KERNEL_PARAMS) {
  local cls_window window;
  local cls_cut cuts[2];
  local int ticket, is_spare;
  CLS_ENTER();
  cls_plan plan = {{words, epoch}, cls_segment_count(CLS_ARGS)};
  plan.strip = max(cls_divide_up(plan.segments, CLS_WINDOW_SEGMENTS * CLS_GROUP_SIZE), 1L);
  plan.chunks = cls_divide_up(plan.segments, plan.strip * CLS_GROUP_SIZE);
  const int id = get_local_id(0), place = cls_place_at_start(&ticket, plan.states, cls_groups());
  const bool measures = place < plan.chunks;

  // Few groups have a share of a small call, and if all read the chunks' states, those few would queue behind them.
  const long share_number = place - plan.chunks, state_of_all = plan.chunks * (1L + CLS_GROUP_SIZE);
  if (id == 0) is_spare = share_number > 0 && share_number * CLS_GROUP_SIZE >= cls_await_work(plan, state_of_all);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (is_spare) return;

  local long* before_chunk = window.origins;  // The window is not open yet.
  const int each_takes = (plan.chunks + CLS_GROUP_SIZE - 1) / CLS_GROUP_SIZE;
  const int first = id * each_takes, end = measures ? 0 : min(first + each_takes, plan.chunks);
  long own = measures ? cls_measure_strip(plan, place, CLS_ARGS) : 0;
#pragma unroll 1
  for (int chunk = first; chunk < end; ++chunk) {
    before_chunk[chunk] = own;
    own += cls_await_work(plan, chunk);
  }
  const long before = cls_count_scan_group(window.partials, own, CLS_ARGS);
  const long work = cls_count_group_total(window.partials, CLS_ARGS);
  if (measures && id == 0) cls_count_post_state(plan.states, place, CLS_TOTAL, work);
  if (share_number == 0 && id == 0) cls_count_post_state(plan.states, state_of_all, CLS_TOTAL, work);
  if (measures) cls_count_post_state(plan.states, plan.chunks + cls_own_strip(place), CLS_TOTAL, before);
#pragma unroll 1
  for (int chunk = first; chunk < end; ++chunk) before_chunk[chunk] += before;
  if (id == 0) cuts[0] = cuts[1] = (cls_cut){plan.segments, 0};
  barrier(CLK_LOCAL_MEM_FENCE);

  // Little work goes out by rows, not tiles, so that no work-item does one index after another while others are idle.
  const long each = cls_work_of_share(work, cls_groups() - plan.chunks, CLS_GROUP_SIZE);
  const long done = share_number * each;
  if (!measures && done < work) cls_seek_cuts(cuts, done, each, before_chunk, plan, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  const cls_share share = {cuts[0], cuts[1]};
  if (!cls_is_before(share.from, share.to)) return;
  cls_visit_share(&window, share, CLS_ARGS);
  CLS_LEAVE();
}
