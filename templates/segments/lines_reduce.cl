// Reduction along an axis: a result for each lane of each block. With no folds, it keeps the operands in order. The
// elements come from the snippets, or with `has_source` from an earlier launch's results.
#include "block/lines.cl"

CLS_INLINE cls_value cls_line_element(cls_place place, bool has_source, global const cls_value* source, cls_visit visit,
                                      CLS_PARAMS) {
  return has_source ? source[place.i] : cls_element(place, visit, CLS_ARGS);
}

#define CLS_ELEMENT(row, lane, visit) \
  cls_line_element(cls_place_in_band(lines, band, row, lane), has_source, source, visit, CLS_ARGS)

CLS_INLINE void cls_reduce_band(global cls_value* out, cls_lines lines, cls_band band, bool has_source,
                                global const cls_value* source, CLS_PARAMS) {
  cls_value totals[CLS_LANES];
  CLS_FOR_LANES(lane, band)
  totals[lane] = lines.length > 0 ? CLS_ELEMENT(band.begin, lane, CLS_FIRST_VISIT) : cls_neutral(CLS_ARGS);
#pragma unroll CLS_ITEMS
  for (long row = band.begin + 1; row < band.end; ++row) {
    CLS_FOR_LANES(lane, band)
    totals[lane] = cls_combine(totals[lane], CLS_ELEMENT(row, lane, CLS_FIRST_VISIT), false, CLS_ARGS);
  }
  for (int lane = 0; lane < min(cls_lanes_left_over(lines, band), (long)band.lanes); ++lane)
    totals[lane] = cls_combine(totals[lane], CLS_ELEMENT(band.end, lane, CLS_FIRST_VISIT), false, CLS_ARGS);
  CLS_FOR_LANES(lane, band) out[cls_result_of(lines, band) + lane] = totals[lane];
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(lines)(global cls_value* out, long out_offset, long has_source, global const cls_value* source,
                     CLS_LINES_PARAMS, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const cls_lines lines = CLS_LINES;
  CLS_FOR_BANDS(number, lines) {
    const cls_band band = cls_band_of(lines, number);
    if (has_source) {
      cls_reduce_band(out + out_offset, lines, band, true, source, CLS_ARGS);
    } else {
      cls_reduce_band(out + out_offset, lines, band, false, source, CLS_ARGS);
    }
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
