// Top-k by counting, for the packs of a list of segments: those up to the class `last_packed`.
#include "top_k/counting.cl"

#if CLS_GROUP_SIZE == 1
#define CLS_ENTRIES CLS_MOST_TO_COUNT

CLS_INLINE void cls_rank_pack(local cls_entry* entries, cls_pack pack, CLS_PARAMS) {
  for (int which = 0; which < pack.count; ++which) {
    const cls_segment segment = cls_segment_at(cls_listed_numbers[pack.first + which], CLS_ARGS);
    cls_emit_count(segment, CLS_ARGS);
    for (int place = 0; place < segment.size; ++place) entries[place] = cls_entry_at(segment, place, CLS_ARGS);
    for (int place = 0; place < segment.size; ++place) cls_emit_if_ranked(entries, segment, place, CLS_ARGS);
  }
}
#else
#define CLS_ENTRIES CLS_GROUP_SIZE

CLS_INLINE void cls_rank_pack(local cls_entry* entries, cls_pack pack, CLS_PARAMS) {
  const int id = get_local_id(0), which = id >> pack.size_class;
  const long number = cls_listed_numbers[pack.first + min(which, pack.count - 1)];
  cls_rank_slot(entries, number, which < pack.count, id & ((1 << pack.size_class) - 1), CLS_ARGS);
}
#endif

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(rank)(long last_packed, long pack_bits, CLS_KERNEL_PARAMS) {
  local cls_entry entries[CLS_ENTRIES];
  CLS_ENTER();
  const uint first = CLS_SIZE_CLASSES->units_from[last_packed + 1] + cls_group(), end = CLS_SIZE_CLASSES->units_from[0];
  if (first >= end) return;
  CLS_FOR_OWN_UNITS(unit, first, end) cls_rank_pack(entries, cls_pack_at(CLS_SIZE_CLASSES, unit, pack_bits), CLS_ARGS);
  CLS_LEAVE();
}
