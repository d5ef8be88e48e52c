// The total of every block, for a scan across ranks.
CLS_KERNEL(1) void CLS_NAME(totals)(global cls_partial* totals, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long worker = get_global_id(0), end = cls_first_block(worker + 1, 0, CLS_ARGS);
  const cls_value neutral = cls_neutral(CLS_ARGS);
  for (long block = cls_first_block(worker, 0, CLS_ARGS); block < end; ++block) {
    totals[block] = cls_visit_block(block, neutral, CLS_FIRST_VISIT, neutral, CLS_ARGS);
  }
}

// Puts the total of all `count` blocks after theirs.
CLS_KERNEL(1) void CLS_NAME(whole)(global cls_partial* totals, long count, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  cls_partial whole = totals[0];
  for (long block = 1; block < count; ++block) whole = cls_join(whole, totals[block], CLS_ARGS);
  totals[count] = whole;
}
