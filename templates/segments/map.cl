// Map by segments on a GPU.
#include "segments/walk.cl"

void cls_apply(long segment, long j, long i, CLS_PARAMS);

CLS_INLINE void cls_apply_in_row(local const cls_window* window, const cls_walk* walk, int row, bool is_flat,
                                 CLS_PARAMS) {
  const cls_place place = cls_place_in_row(window, walk, row, is_flat);
  cls_apply(CLS_AT(place), CLS_ARGS);
}

// The share is not empty.
CLS_INLINE void cls_visit_share(local cls_window* window, cls_share share, CLS_PARAMS) {
  cls_walk walk = {share};
  bool has_more;
  do {
    cls_open_window(window, &walk, CLS_ARGS);
    do {
      cls_open_tile(window, &walk);
      barrier(CLK_LOCAL_MEM_FENCE);
      if (cls_is_plain(&walk)) {
        CLS_FOR_ROWS(row) cls_apply_in_row(window, &walk, row, true, CLS_ARGS);
      } else {
#pragma unroll 4
        for (int row = 0; row < cls_own_rows(&walk); ++row) cls_apply_in_row(window, &walk, row, false, CLS_ARGS);
      }
      cls_close_tile(window, &walk, cls_last_rank(window, &walk));
      barrier(CLK_LOCAL_MEM_FENCE);
    } while (walk.at < walk.slots);
    has_more = cls_close_window(window, &walk);
    CLS_RECONVERGE();
  } while (has_more);
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(visit)(CLS_KERNEL_PARAMS) {
  local cls_window window;
  CLS_ENTER();
  const cls_share share = cls_own_share(CLS_ARGS);
  if (!cls_is_before(share.from, share.to)) return;
  cls_visit_share(&window, share, CLS_ARGS);
  CLS_LEAVE();
}
