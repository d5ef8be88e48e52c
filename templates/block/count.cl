// The operator for the library's own counts, with the prefix cls_count. CLS_COUNT is uint or ulong.
typedef CLS_COUNT cls_count, cls_count_value;
#define cls_count_rounds 0
#define cls_count_is_segmented 0

CLS_INLINE cls_count cls_count_neutral(CLS_PARAMS) { return 0; }
CLS_INLINE cls_count cls_count_combine(cls_count a, cls_count b, bool b_has_start, CLS_PARAMS) { return a + b; }
