// Select in one pass: each tile learns by look-back how many elements the earlier ones keep.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(tiles)(global ulong* words, long stamp, long tiles_ahead, CLS_KERNEL_PARAMS) {
  local cls_tile tile;
  local cls_window window;
  local cls_value before;
  CLS_ENTER();
  const cls_slate slate = {words, stamp};
  const long index = cls_take_ticket(&window, slate), base = index * CLS_TILE;
  const bool is_leader = get_local_id(0) == 0, has_successor = base + CLS_TILE < cls_n;

  cls_prefetch_streams(base, tiles_ahead, CLS_ARGS);
  cls_element elements[CLS_ITEMS];
  const uint kept = cls_count_tile(&tile, cls_read_rows(elements, base, true, CLS_ARGS), CLS_ARGS);
  if (is_leader && has_successor) cls_post_state(slate, index, CLS_TOTAL, kept);
  cls_pack_tile(&tile, elements, kept);

  const int nearest = cls_find_last_item(&window, slate, index, CLS_ARGS);
  if (is_leader) {
    before = cls_item_before(&window, nearest, CLS_ARGS);
    if (has_successor) cls_post_state(slate, index, CLS_LAST, before + kept);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_write_tile(&tile, base, before, kept, CLS_ARGS);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
