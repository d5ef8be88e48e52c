// One work-item's walk through a share: for CPUs, and for the debug scan.
#include "base/place.cl"
#include "block/cuts.cl"

typedef struct {
  cls_place first;
  long size;
} cls_part;

#define CLS_FOR_SEGMENTS(segment, share) \
  for (long segment = (share).from.segment, cls_last = cls_last_segment(share); segment <= cls_last; ++segment)

CLS_INLINE cls_part cls_own_part(cls_share share, long segment, CLS_PARAMS) {
  const cls_bounds bounds = cls_part_of(share, segment, CLS_ARGS);
  return (cls_part){{segment, segment == share.from.segment ? share.from.j : 0, bounds.begin},
                    bounds.end - bounds.begin};
}
