// Map by segments, with a work-item for each share.
#include "segments/serial.cl"

void cls_apply(long segment, long j, long i, CLS_PARAMS);

CLS_KERNEL(1) void CLS_NAME(visit)(CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const cls_share share = cls_own_share(CLS_ARGS);
  CLS_FOR_SEGMENTS(segment, share) {
    const cls_part part = cls_own_part(share, segment, CLS_ARGS);
    for (long k = 0; k < part.size; ++k) cls_apply(segment, part.first.j + k, part.first.i + k, CLS_ARGS);
  }
  CLS_LEAVE();
}
