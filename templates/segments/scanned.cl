// Where a scan's elements come from and its items go. The prelude supplies an operator with the prefix cls, the switch
// CLS_STAGED, and two hooks. On the staged path, cls_staged holds each index's input and later its item, then the
// neutral at [cls_n].
#include "base/place.cl"

cls_value cls_input(long segment, long j, long i, bool* unused, CLS_PARAMS);
void cls_output(long segment, long j, long i, cls_value item, cls_value previous, cls_value unused, CLS_PARAMS);

CLS_INLINE cls_value cls_element(cls_place place, cls_visit visit, CLS_PARAMS) {
#if CLS_STAGED
  if (visit == CLS_SECOND_VISIT) return cls_staged[place.i];
#endif
  bool unused;
  const cls_value value = cls_input(CLS_AT(place), &unused, CLS_ARGS);
#if CLS_STAGED
  if (visit == CLS_FIRST_VISIT) cls_staged[place.i] = value;
#endif
  return value;
}

// `previous` is anything at a segment's start.
CLS_INLINE void cls_emit(cls_place place, cls_value item, cls_value previous, CLS_PARAMS) {
#if CLS_STAGED
  cls_staged[place.i] = item;
#else
  cls_output(CLS_AT(place), item, place.j == 0 ? cls_neutral(CLS_ARGS) : previous, item, CLS_ARGS);
#endif
}

// The neutral may read what the outputs overwrite.
CLS_INLINE void cls_stage_neutral(CLS_PARAMS) {
#if CLS_STAGED
  if (get_global_id(0) == 0) cls_staged[cls_n] = cls_neutral(CLS_ARGS);
#endif
}

#if CLS_STAGED
// The elements of a segment lie cls_stride apart.
CLS_INLINE void cls_apply(long segment, long j, long i, CLS_PARAMS) {
  cls_output(segment, j, i, cls_staged[i], cls_staged[j == 0 ? cls_n : i - cls_stride], cls_staged[i], CLS_ARGS);
}
#endif
