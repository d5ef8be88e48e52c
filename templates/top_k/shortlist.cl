// The two kernels of top_k/shares.cl. They follow top_k/cpu.cl or top_k/gpu.cl, each of which has its own shortlist.
void cls_select_share(local cls_shortlist* shortlist, cls_share share, bool merges, CLS_PARAMS);

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(find)(long shares, long span, global cls_entry* lists, CLS_KERNEL_PARAMS) {
  local cls_shortlist shortlist;
  CLS_ENTER();
  const cls_share share = cls_own_share(false, shares, span, lists, 0, 0, 0, shares, span, CLS_ARGS);
  if (CLS_SKIPS(share)) return;
  cls_select_share(&shortlist, share, false, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_LEAVE();
}

#if CLS_MERGES
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(merge)(long shares, long span, global cls_entry* lists, long lower_shares, long lower_span,
                     global const cls_entry* lower_lists, long first_shares, long first_span, CLS_KERNEL_PARAMS) {
  local cls_shortlist shortlist;
  CLS_ENTER();
  const cls_share share = cls_own_share(true, shares, span, lists, lower_shares, lower_span, lower_lists, first_shares,
                                        first_span, CLS_ARGS);
  if (CLS_SKIPS(share)) return;
  cls_select_share(&shortlist, share, true, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_LEAVE();
}
#endif
