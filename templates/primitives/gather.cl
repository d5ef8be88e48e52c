// The map that puts an array into a given order. CLS_PAYLOAD is a type with the size of its elements.
typedef CLS_PAYLOAD cls_payload;

CLS_INLINE void cls_apply(long i, CLS_PARAMS) { cls_to[i] = cls_from[cls_from_offset + cls_sources[i]]; }
