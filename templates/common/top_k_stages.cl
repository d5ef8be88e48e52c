// The two stages of top_k_shares.cl. Each kind of device has its own pool, and its own way to fill it.
void cls_select_share(local cls_pool* pool, cls_share share, bool merges, CLS_PARAMS);

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(find)(long shares, long span, global cls_entry* lists, CLS_KERNEL_PARAMS) {
  local cls_pool pool;
  CLS_ENTER();
  const cls_share share = cls_own_share(false, shares, span, lists, 0, 0, 0, CLS_ARGS);
  if (share.k == 0) return;
  cls_select_share(&pool, share, false, CLS_ARGS);
  CLS_SYNC();
  CLS_LEAVE();
}

#if CLS_MERGES
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(merge)(long shares, long span, global cls_entry* lists, long lower_shares, long lower_span,
                     global const cls_entry* lower_lists, CLS_KERNEL_PARAMS) {
  local cls_pool pool;
  CLS_ENTER();
  const cls_share share = cls_own_share(true, shares, span, lists, lower_shares, lower_span, lower_lists, CLS_ARGS);
  if (share.k == 0) return;
  cls_select_share(&pool, share, true, CLS_ARGS);
  CLS_SYNC();
  CLS_LEAVE();
}
#endif
