// Top-k of segments so short that a group takes several. A work-item has one key, and counts those that beat it.
#include "top_k/entries.cl"

CLS_INLINE cls_entry cls_entry_at(cls_segment segment, uint place, CLS_PARAMS) {
  return cls_entry_of(cls_code_for(cls_bits_at(segment, place, CLS_ARGS)), place);
}

// `entries` are all of the segment's.
CLS_INLINE void cls_emit_if_ranked(local const cls_entry* entries, cls_segment segment, uint place, CLS_PARAMS) {
  const int rank = cls_rank_among(entries, segment.size, entries[place]);
  if (rank < segment.k) cls_emit(segment, rank, entries[place], CLS_ARGS);
}

// This work-item stands for a place in a segment, if that `exists`, and its neighbours for the other places.
CLS_INLINE void cls_rank_slot(local cls_entry* entries, long number, bool exists, uint place, CLS_PARAMS) {
  const uint id = get_local_id(0);
  const cls_segment segment = cls_segment_at(number, CLS_ARGS);
  const bool has_key = exists && place < segment.size;
  if (exists && place == 0) cls_emit_count(segment, CLS_ARGS);
  if (has_key) entries[id] = cls_entry_at(segment, place, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (has_key) cls_emit_if_ranked(entries + (id - place), segment, place, CLS_ARGS);
  CLS_RECONVERGE();
}

#if !CLS_IS_LISTED
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(rank)(long slots_per_segment, CLS_KERNEL_PARAMS) {
  local cls_entry entries[CLS_GROUP_SIZE];
  CLS_ENTER();
  const uint id = get_local_id(0), slots = slots_per_segment, segments = CLS_GROUP_SIZE / slots;
  const long number = (long)cls_group() * segments + id / slots;
  const bool exists = id / slots < segments && number < cls_segments;
  cls_rank_slot(entries, exists ? number : 0, exists, id % slots, CLS_ARGS);
  CLS_LEAVE();
}
#endif
