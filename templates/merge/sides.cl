// Generic: two ordered sequences of keys, and where to cut their merge. The prefix P supplies the pointer type P_keys
// and the integer type P_position. Here and throughout, cls_less only ever sees keys that are in the input.
typedef struct {
  CLS_OF(keys) a, b;
  CLS_OF(position) a_count, b_count;
  // With CLS_HAS_SEGMENTS only the segment that lies across both is merged: the keys of `a` from `a_fixed` on, and
  // those of `b` before `b_moving`.
  CLS_OF(position) a_fixed, b_moving;
} CLS_OF(sides);

CLS_INLINE bool CLS_OF(may_swap)(CLS_OF(sides) sides, CLS_OF(position) a, CLS_OF(position) b) {
  return !CLS_HAS_SEGMENTS || (a >= sides.a_fixed && b < sides.b_moving);
}

CLS_INLINE bool CLS_OF(goes_first)(CLS_OF(sides) sides, CLS_OF(position) a, CLS_OF(position) b, CLS_PARAMS) {
  return !(CLS_OF(may_swap)(sides, a, b) && cls_less(sides.b[b], sides.a[a], CLS_ARGS));
}

#include "block/merge_path.cl"

// How many of the merge's first `diagonal` keys are from `a`.
CLS_INLINE CLS_OF(position) CLS_OF(cut)(CLS_OF(sides) sides, CLS_OF(position) diagonal, CLS_PARAMS) {
  return CLS_OF(merge_path)(sides, sides.a_count, sides.b_count, diagonal, CLS_ARGS);
}
