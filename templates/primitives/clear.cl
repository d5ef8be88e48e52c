// Sets `count` words to zero.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(reset)(global ulong* words, long count, CLS_KERNEL_PARAMS) {
  CLS_ENTER_WITHOUT_EXTENT();
  if ((long)get_global_id(0) < count) words[get_global_id(0)] = 0;
  CLS_LEAVE();
}
