// The two kernels of top_k/shares.cl for a list of segments, whose pieces are the shares. One group merges all the
// lists of a segment. They follow top_k/cpu.cl or top_k/gpu.cl.
void cls_select_share(local cls_shortlist* shortlist, cls_share share, bool merges, CLS_PARAMS);

CLS_INLINE void cls_select_piece(local cls_shortlist* shortlist, uint unit, global cls_entry* lists, bool merges,
                                 CLS_PARAMS) {
  const cls_piece piece = cls_piece_at(CLS_SIZE_CLASSES, unit);
  const cls_segment segment = cls_segment_at(cls_listed_numbers[piece.listed], CLS_ARGS);
  const long span = cls_span_of(segment, piece, CLS_TILE);
  const long first_list = (unit - piece.which) * cls_width;
  const cls_share share =
      merges ? cls_share_of(segment, 0, segment.size, true, span, lists + first_list, false, 0, CLS_ARGS)
             : cls_share_of(segment, piece.which, span, false, 0, 0, piece.cuts > 0, lists + first_list, CLS_ARGS);
  if (CLS_SKIPS(share)) return;
  cls_select_share(shortlist, share, merges, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
}

// A kernel's second return, which some drivers cannot have before its first barrier.
#define CLS_RETURN_IF(is_spare)                  \
  if (CLS_NEEDS_EARLY_BARRIER) CLS_RECONVERGE(); \
  if (is_spare) return

// For the classes from `least` to `largest`.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(find)(long least, long largest, global cls_entry* lists, CLS_KERNEL_PARAMS) {
  local cls_shortlist shortlist;
  CLS_ENTER();
  const uint first = CLS_SIZE_CLASSES->units_from[largest + 1] + cls_group(), end = CLS_SIZE_CLASSES->units_from[least];
  CLS_RETURN_IF(first >= end);
  CLS_FOR_OWN_UNITS(unit, first, end) cls_select_piece(&shortlist, unit, lists, false, CLS_ARGS);
  CLS_LEAVE();
}

#if CLS_MERGES
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(merge)(global cls_entry* lists, CLS_KERNEL_PARAMS) {
  local cls_shortlist shortlist;
  CLS_ENTER();
  CLS_RETURN_IF(cls_group() >= CLS_SIZE_CLASSES->listed_from[CLS_SIZE_CLASSES->piece_class + 1]);
  cls_select_piece(&shortlist, cls_first_unit_of(CLS_SIZE_CLASSES, cls_group()), lists, true, CLS_ARGS);
  CLS_LEAVE();
}
#endif
