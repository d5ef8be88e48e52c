// Lets an algorithm use the scan's parts to add up counts of its own. CLS_COUNT is uint or ulong.
typedef CLS_COUNT cls_value;

CLS_INLINE cls_value cls_neutral(CLS_PARAMS) { return 0; }
CLS_INLINE cls_value cls_combine(cls_value a, cls_value b, bool b_has_start, CLS_PARAMS) { return a + b; }
