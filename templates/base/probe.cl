// Tells the host what cls_value is: its place in CLS_TRIALS, a list of `CLS_TRY(type)`; its size; its alignment.
#define CLS_TRY(type) misses += !(is_found |= __builtin_types_compatible_p(cls_value, type));

CLS_KERNEL(1) void CLS_NAME(probe)(global ulong* answer, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  ulong misses = 0;
  bool is_found = false;
  CLS_TRIALS
  answer[0] = misses;
  answer[1] = sizeof(cls_value);
  answer[2] = __alignof__(cls_value);
  CLS_LEAVE();
}
