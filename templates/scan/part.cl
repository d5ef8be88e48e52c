// Makes each part's total the result up to its end.
#include "scan/common.cl"

CLS_KERNEL(1) void CLS_NAME(accumulate)(global cls_partial* totals, long count, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  for (long k = 1; k < count; ++k) totals[k] = cls_join(totals[k - 1], totals[k], CLS_ARGS);
  CLS_LEAVE();
}
