// The debug scan: one work-item, from left to right, on the staged path.
#include "scan/common.cl"

CLS_KERNEL(1) void CLS_NAME(sequential)(CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  cls_stage_neutral(CLS_ARGS);
  cls_value item = cls_initial(CLS_ARGS);
  for (long i = 0; i < cls_n; ++i) {
    const cls_partial element = cls_element(i, CLS_ONLY_VISIT, CLS_ARGS);
    item = cls_extend_if(cls_is_preceded(i, CLS_ARGS), item, element, CLS_ARGS);
    cls_emit(i, item, item, cls_has_start(element), item, CLS_ARGS);
  }
  for (long i = 0; i < cls_n; ++i) cls_apply(i, CLS_ARGS);
  CLS_LEAVE();
}

#if CLS_IS_PART
CLS_KERNEL(1) void CLS_NAME(totals)(global cls_partial* totals, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  cls_partial total = cls_empty(CLS_ARGS);
  for (long i = 0; i < cls_n; ++i)
    total = cls_join_if(i > 0, total, cls_element(i, CLS_FIRST_VISIT, CLS_ARGS), CLS_ARGS);
  *totals = total;
  CLS_LEAVE();
}
#endif
