// Top-k of segments so short that a group takes several. A work-item has one key, and counts those that beat it.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(rank)(long slots_per_segment, CLS_KERNEL_PARAMS) {
  local cls_entry entries[CLS_GROUP_SIZE];
  CLS_ENTER();
  const uint lane = get_local_id(0), slots = slots_per_segment, segments = CLS_GROUP_SIZE / slots, place = lane % slots;
  const long number = (long)cls_group() * segments + lane / slots;
  const bool exists = lane / slots < segments && number < cls_n;
  const cls_segment segment = cls_segment_at(exists ? number : 0, CLS_ARGS);
  const bool has_key = exists && place < segment.size;
  if (exists && place == 0) cls_emit_count(segment, CLS_ARGS);
  if (has_key) entries[lane] = cls_entry_of(cls_code_for(cls_bits_at(segment, place, CLS_ARGS)), place);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (has_key) {
    const int rank = cls_rank_among(entries + (lane - place), segment.size, entries[lane]);
    if (rank < segment.k) cls_emit(segment, rank, entries[lane], CLS_ARGS);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
