// The map that reads elements by index.
#include "indexing/places.cl"

CLS_INLINE void cls_apply(long i, CLS_PARAMS) {
  ulong place;
  const bool is_in_range = cls_is_in_range(i, &place, CLS_ARGS);
  cls_values[cls_values_at + i] = is_in_range ? cls_x[cls_x_at + place] : CLS_ZERO(cls_element);
}
