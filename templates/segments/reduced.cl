// A reduction's elements. The prelude supplies an operator with the prefix cls, and this hook.
#include "base/place.cl"

cls_value cls_map(long segment, long j, long i, CLS_PARAMS);

CLS_INLINE cls_value cls_element(cls_place place, cls_visit visit, CLS_PARAMS) {
  return cls_map(CLS_AT(place), CLS_ARGS);
}
