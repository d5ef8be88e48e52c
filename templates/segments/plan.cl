// Finds the cuts of cuts.cl for segments whose bounds lie in arrays. `measure` sums their work in up to CLS_CHUNKS
// *chunks*, and leaves a *mark* for every CLS_MARKED segments: the work before them in their chunk. `cut` then searches
// the chunks, the marks and the segments in turn. CLS_GROUP_SIZE and CLS_ITEMS are powers of two.
#include "block/count.cl"
#include "segments/work.cl"
#define CLS_PREFIX cls_count
#include "block/scan.cl"
#undef CLS_PREFIX

CLS_INLINE long cls_chunk_begin(long chunk, long chunks, long segments) {
  return min(cls_even_share(cls_tiles(segments), chunk, chunks) * CLS_TILE, segments);
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(measure)(global long* marks, global long* totals, CLS_KERNEL_PARAMS) {
  local cls_count_group_storage partials;
  CLS_ENTER();
  const long segments = cls_segment_count(CLS_ARGS), end = cls_chunk_begin(cls_group() + 1, cls_groups(), segments);
  long base = cls_chunk_begin(cls_group(), cls_groups(), segments), total = 0;
  do {
    // The work-items of a mark take its segments in turn, so that neighbours load neighbours.
    const int sharers = CLS_MARKED / CLS_ITEMS, id = get_local_id(0);
    const long first = base + id / sharers * CLS_MARKED + id % sharers;
    long own = 0;
    if (base + CLS_TILE <= end && cls_have_int_bounds(CLS_ARGS)) {  // A loop with no test in it.
      for (int k = 0; k < CLS_MARKED; k += sharers) own += cls_work_of(first + k, CLS_ARGS);
    } else {
#pragma unroll 1
      for (int k = 0; k < CLS_MARKED && first + k < end; k += sharers) own += cls_work_of(first + k, CLS_ARGS);
    }
    const long before = total + cls_count_scan_group(partials, own, CLS_ARGS);
    if (first < end && first % CLS_MARKED == 0) marks[first / CLS_MARKED] = before;
    total += cls_count_group_total(partials, CLS_ARGS);
    base += CLS_TILE;
    CLS_RECONVERGE();
  } while (base < end);
  if (get_local_id(0) == 0) totals[cls_group()] = total;
  CLS_RECONVERGE();
  CLS_LEAVE();
}

// `work` is less than that of all segments.
CLS_INLINE cls_cut cls_find_cut(long work, local const long* before_chunk, long chunks, global const long* marks,
                                CLS_PARAMS) {
  const long segments = cls_segment_count(CLS_ARGS);
  long chunk = 0;
  CLS_FIND_LAST(before_chunk, chunk, chunks, work)
  work -= before_chunk[chunk];
  long mark = cls_chunk_begin(chunk, chunks, segments) / CLS_MARKED;
  CLS_FIND_LAST(marks, mark, cls_divide_up(cls_chunk_begin(chunk + 1, chunks, segments), CLS_MARKED), work)
  return cls_cut_within(mark * CLS_MARKED, work - marks[mark], CLS_ARGS);
}

// Also gives `count` the number of segments, unless its form is 0.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(cut)(global long* cuts, global const long* marks, global const long* totals, long chunks, long tile,
                   global uchar* count, long count_form, CLS_KERNEL_PARAMS) {
  local long before_chunk[CLS_CHUNKS];
  local cls_count_group_storage partials;
  CLS_ENTER();
  const int each_takes = cls_divide_up(chunks, CLS_GROUP_SIZE);
  const int first = get_local_id(0) * each_takes, end = min(first + each_takes, (int)chunks);
  long own = 0;
#pragma unroll 4
  for (int chunk = first; chunk < end; ++chunk) own += before_chunk[chunk] = totals[chunk];
  long before = cls_count_scan_group(partials, own, CLS_ARGS);
#pragma unroll 1
  for (int chunk = first; chunk < end; ++chunk) {
    const long total = before_chunk[chunk];
    before_chunk[chunk] = before;
    before += total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const long work = cls_count_group_total(partials, CLS_ARGS), segments = cls_segment_count(CLS_ARGS);
  const long each = cls_work_of_share(work, cls_most_shares, tile);
  for (long share = get_global_id(0); share <= cls_most_shares; share += get_global_size(0)) {
    cls_cut cut = {segments, 0};
    if (share * each < work) cut = cls_find_cut(share * each, before_chunk, chunks, marks, CLS_ARGS);
    cuts[2 * share] = cut.segment;
    cuts[2 * share + 1] = cut.j;
  }
  if (get_global_id(0) == 0) {
    cuts[2 * cls_most_shares + 2] = each;
    cls_write_number(count, count_form, 0, segments);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
