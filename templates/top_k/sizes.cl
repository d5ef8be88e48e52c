// The map that readies sizes of any integer type for the scan that makes them starts.
#include "top_k/segments.cl"

CLS_INLINE void cls_apply(long i, CLS_PARAMS) { cls_given_sizes[i] = cls_given_size(i, CLS_ARGS); }
