// Top-k of segments so short that a group takes several. A work-item has one key, and counts those that beat it.
#include "top_k/entries.cl"

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(rank)(long slots_per_segment, CLS_KERNEL_PARAMS) {
  local cls_entry entries[CLS_GROUP_SIZE];
  CLS_ENTER();
  const uint id = get_local_id(0), slots = slots_per_segment, segments = CLS_GROUP_SIZE / slots, place = id % slots;
  const long number = (long)cls_group() * segments + id / slots;
  const bool exists = id / slots < segments && number < cls_segments;
  const cls_segment segment = cls_segment_at(exists ? number : 0, CLS_ARGS);
  const bool has_key = exists && place < segment.size;
  if (exists && place == 0) cls_emit_count(segment, CLS_ARGS);
  if (has_key) entries[id] = cls_entry_of(cls_code_for(cls_bits_at(segment, place, CLS_ARGS)), place);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (has_key) {
    const int rank = cls_rank_among(entries + (id - place), segment.size, entries[id]);
    if (rank < segment.k) cls_emit(segment, rank, entries[id], CLS_ARGS);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
