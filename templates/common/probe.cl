// Tells the host what cls_value is: its place in CLS_TRIALS, a list of `CLS_TRY(type)`; its size; its alignment.
#define CLS_TRY(type) __builtin_types_compatible_p(cls_value, type),

CLS_KERNEL(1) void CLS_NAME(probe)(global ulong* answer, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const uchar matches[] = {CLS_TRIALS 1};
  ulong match = 0;
  while (!matches[match]) ++match;
  answer[0] = match;
  answer[1] = sizeof(cls_value);
  answer[2] = __alignof__(cls_value);
  CLS_LEAVE();
}
