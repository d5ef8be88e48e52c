// Makes the list of block/size_classes.cl. A group takes an even share of the segments: `tally` books room for them in
// each class, and `list` fills it. Empty ones are left out. The order within a class may differ from call to call.
// A segment is cut to cls_longest. CLS_LISTED is the type of a span's two integers, or else the list has numbers.
#include "block/segments.cl"
#include "block/size_classes.cl"

#define CLS_FOR_OWN_CLASSES(size_class) \
  for (int size_class = get_local_id(0); size_class < CLS_CLASSES; size_class += CLS_GROUP_SIZE)

CLS_INLINE long cls_share_begin(long group, CLS_PARAMS) {
  return cls_even_share(cls_segment_count(CLS_ARGS), group, cls_groups());
}

// Counts each of this group's segments in its class. If it `lists`, the counter tells the segment's place.
CLS_INLINE void cls_count_share(local uint* counters, bool lists, global void* list, CLS_PARAMS) {
  const long end = cls_share_begin(cls_group() + 1, CLS_ARGS);
  for (long segment = cls_share_begin(cls_group(), CLS_ARGS) + get_local_id(0); segment < end;
       segment += CLS_GROUP_SIZE) {
    const cls_bounds bounds = cls_bounds_of(segment, cls_n, CLS_ARGS);
    const long size = min(bounds.end - bounds.begin, cls_longest);
    if (size == 0) continue;
    local uint* counter = counters + cls_class_of(size);
    const long place = CLS_GROUP_SIZE == 1 ? (*counter)++ : atomic_inc(counter);
#ifdef CLS_LISTED
    if (lists) ((global CLS_PREFIXED(CLS_LISTED, 2)*)list)[place] = (CLS_PREFIXED(CLS_LISTED, 2))(bounds.begin, size);
#else
    if (lists) ((global uint*)list)[place] = segment;
#endif
  }
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(tally)(global cls_classes* classes, global uint* booked, CLS_KERNEL_PARAMS) {
  local uint counts[CLS_CLASSES];
  CLS_ENTER();
  CLS_FOR_OWN_CLASSES(size_class) counts[size_class] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_count_share(counts, false, 0, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_FOR_OWN_CLASSES(size_class) {
    const uint count = counts[size_class];
    booked[cls_group() * CLS_CLASSES + size_class] = count != 0 ? atomic_add(classes->counts + size_class, count) : 0;
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}

// The least class for which no more than `most_pieces` come of the segments that are cut.
CLS_INLINE int cls_piece_class(local const uint* counts, int top, long least, long most_pieces) {
  int size_class = max(top, (int)least);
  for (long pieces = 0; size_class > least; --size_class) {
    pieces = 2 * (pieces + counts[size_class]);
    if (pieces > most_pieces) break;
  }
  return size_class;
}

// The classes up to `last_packed` go in packs.
CLS_INLINE void cls_plan_units(global cls_classes* classes, local const uint* counts, int last_packed, int pack_bits,
                               int piece_class, CLS_PARAMS) {
  uint listed = 0, units = 0;
  long room = cls_n;
  for (int size_class = cls_class_of(cls_longest); size_class >= 0; --size_class) {
    const uint count = counts[size_class];
    const int shift = cls_pack_shift(size_class, pack_bits), least_bits = max(size_class - 1, 0);
    units += size_class <= last_packed ? (count + (1u << shift) - 1) >> shift
                                       : (ulong)count << max(size_class - piece_class, 0);
    classes->listed_from[size_class] = listed += count;
    classes->units_from[size_class] = units;
    if (size_class > last_packed) room = count <= room >> least_bits ? room - ((long)count << least_bits) : -1;
  }
  classes->piece_class = piece_class;
  classes->are_too_many = room < 0;
}

// Segments that are back to back reach every index from the first begin to the last end, even if they are out of order.
CLS_INLINE void cls_note_cover(global cls_classes* classes, CLS_PARAMS) {
  const long count = cls_segment_count(CLS_ARGS);
  if (count == 0) return;
  const long begin = cls_bounds_of(0, cls_n, CLS_ARGS).begin;
  classes->covered_begin = begin;
  classes->covered_end = max(cls_bounds_of(count - 1, cls_n, CLS_ARGS).end, begin);
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(list)(global cls_classes* classes, global const uint* booked, global ulong* list, long last_packed,
                    long pack_bits, long least_piece_class, long most_pieces, long are_back_to_back,
                    CLS_KERNEL_PARAMS) {
  local uint counts[CLS_CLASSES], next[CLS_CLASSES];
  CLS_ENTER();
  const int top = cls_class_of(cls_longest);
  CLS_FOR_OWN_CLASSES(size_class) counts[size_class] = classes->counts[size_class];
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_FOR_OWN_CLASSES(size_class) {
    uint place = booked[cls_group() * CLS_CLASSES + size_class];
    for (int larger = size_class + 1; larger <= top; ++larger) place += counts[larger];
    next[size_class] = place;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_count_share(next, true, list, CLS_ARGS);
  if (cls_group() == 0 && get_local_id(0) == CLS_GROUP_SIZE - 1) {
    cls_plan_units(classes, counts, last_packed, pack_bits,
                   cls_piece_class(counts, top, least_piece_class, most_pieces), CLS_ARGS);
    if (are_back_to_back) cls_note_cover(classes, CLS_ARGS);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
