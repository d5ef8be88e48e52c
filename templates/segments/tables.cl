// What is made from segments alone.
#include "block/segments.cl"

// Gives `table` each segment's size, or with `wants_starts` its begin, and with `wants_end` then the last one's
// end; and `count` how many those are. Each has integers of the form that follows it.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(tabulate)(global uchar* table, long form, long wants_starts, long wants_end, global uchar* count,
                        long count_form, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long segments = cls_segment_count(CLS_ARGS);
  const long share = cls_divide_up(segments, cls_groups()), end = min(((long)cls_group() + 1) * share, segments);
  for (long segment = cls_group() * share + get_local_id(0); segment < end; segment += CLS_GROUP_SIZE) {
    const cls_bounds bounds = cls_bounds_of(segment, cls_n, CLS_ARGS);
    cls_write_number(table, form, segment, wants_starts ? bounds.begin : bounds.end - bounds.begin);
  }
  if (get_global_id(0) == 0) {
    if (wants_end)
      cls_write_number(table, form, segments, segments ? cls_bounds_of(segments - 1, cls_n, CLS_ARGS).end : 0);
    cls_write_number(count, count_form, 0, segments + wants_end);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}

// A CPU's work-item takes a stretch; a GPU's neighbours take neighbours.
CLS_INLINE void cls_clear(global uchar* bytes, long begin, long end, long size) {
  const long word = size % sizeof(uint) ? 1 : sizeof(uint), first = begin * size / word,
             count = (end - begin) * size / word;
  const long last = first + cls_even_share(count, cls_group() + 1, cls_groups());
  for (long at = first + cls_even_share(count, cls_group(), cls_groups()) + get_local_id(0); at < last;
       at += CLS_GROUP_SIZE) {
    if (word == 1) bytes[at] = 0;
    if (word > 1) ((global uint*)bytes)[at] = 0;
  }
}

// Zeros the elements, of `size` bytes, that may lie in no segment. Starts in any order leave no gap between the first
// and the last, since some segment must cross it.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(clear_gaps)(global uchar* elements, long size, long is_back_to_back, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long segments = cls_segment_count(CLS_ARGS);
  cls_bounds covered = {0, 0};
  if (is_back_to_back && segments > 0) {
    const cls_bounds last = cls_bounds_of(segments - 1, cls_n, CLS_ARGS);
    covered = (cls_bounds){cls_bounds_of(0, cls_n, CLS_ARGS).begin, last.end};
  }
  cls_clear(elements, 0, covered.begin, size);
  cls_clear(elements, max(covered.begin, covered.end), cls_n, size);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
