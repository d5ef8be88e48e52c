// The map that writes elements by index. Where indices may repeat, two steps first make the last of them each place's
// *owner*. They touch only the places that are named, so the time does not grow with cls_x.
#include "indexing/places.cl"

enum { CLS_CLEAR, CLS_CLAIM, CLS_MOVE };

CLS_INLINE void cls_apply(long i, CLS_PARAMS) {
  ulong place;
  if (!cls_is_in_range(i, &place, CLS_ARGS)) return;
  if (cls_step == CLS_CLEAR) {
    cls_owners[place] = 0;
  } else if (cls_step == CLS_CLAIM) {
    atomic_max(cls_owners + place, (uint)i);
  } else if (!cls_has_owners || cls_owners[place] == i) {
    cls_x[cls_x_at + place] = cls_values[cls_values_at + i];
  }
}
