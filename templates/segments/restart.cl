// The user's operator, made to start again in each segment: an operator with the prefix cls_run.
typedef cls_value cls_run_value;
typedef cls_flag cls_run_flag;
#define cls_run_rounds cls_rounds
#define cls_run_is_segmented 1

CLS_INLINE cls_value cls_join(cls_value a, cls_value b, CLS_PARAMS) { return cls_combine(a, b, false, CLS_ARGS); }

CLS_INLINE cls_value cls_run_neutral(CLS_PARAMS) { return cls_neutral(CLS_ARGS); }
CLS_INLINE cls_value cls_run_combine(cls_value a, cls_value b, bool b_has_start, CLS_PARAMS) {
  return b_has_start ? b : cls_join(a, b, CLS_ARGS);
}

#define CLS_PREFIX cls_run
#include "block/scan.cl"
#undef CLS_PREFIX
