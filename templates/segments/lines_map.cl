// Map along an axis.
#include "block/lines.cl"

void cls_apply(long segment, long j, long i, CLS_PARAMS);

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(visit)(CLS_LINES_PARAMS, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const cls_lines lines = {outer, length, inner, 1, blocks};
  CLS_FOR_BANDS(number, lines) {
    const cls_band band = cls_band_of(lines, number);
#pragma unroll CLS_ITEMS
    for (long row = band.begin; row < band.end; ++row) {
      CLS_FOR_LANES(lane, band) {
        const cls_place place = cls_place_in_band(lines, band, row, lane);
        cls_apply(CLS_AT(place), CLS_ARGS);
      }
    }
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
