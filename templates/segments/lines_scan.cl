// Scan along an axis. With several blocks, `totals` has the item at the end of each, from lines_reduce.cl and a scan
// of its results. With `has_source`, this is such a scan, in place.
#include "segments/lines_reduce.cl"

CLS_INLINE void cls_line_emit(cls_place place, cls_value item, cls_value previous, bool has_source,
                              global cls_value* source, CLS_PARAMS) {
  if (has_source) {
    source[place.i] = item;
  } else {
    cls_emit(place, item, previous, CLS_ARGS);
  }
}

#define CLS_EMIT(row, lane, item, previous) \
  cls_line_emit(cls_place_in_band(lines, band, row, lane), item, previous, has_source, source, CLS_ARGS)

CLS_INLINE void cls_scan_band(cls_lines lines, cls_band band, global const cls_value* totals, bool has_source,
                              global cls_value* source, CLS_PARAMS) {
  const bool has_totals = lines.blocks > 1;
  const cls_visit visit = has_totals ? CLS_SECOND_VISIT : CLS_ONLY_VISIT;
  const long after = cls_result_of(lines, band), end = band.end - has_totals;
  cls_value items[CLS_LANES];
  long row = band.begin;
  if (row > 0) {
    CLS_FOR_LANES(lane, band) items[lane] = totals[after - lines.inner + lane];
  } else {
    CLS_FOR_LANES(lane, band) {
      items[lane] = CLS_ELEMENT(0, lane, visit);
      CLS_EMIT(0, lane, items[lane], items[lane]);
    }
    ++row;
  }
  // Several rows are read before any is written, so that their loads are in flight together.
  for (; row < end; row += CLS_ITEMS) {
    CLS_FOR_LANES(lane, band) {
      cls_value values[CLS_ITEMS];
      CLS_FOR_ROWS(k) values[k] = k == 0 || row + k < end ? CLS_ELEMENT(row + k, lane, visit) : items[lane];
      CLS_FOR_ROWS(k) {
        if (k > 0 && row + k >= end) continue;
        const cls_value previous = items[lane];
        items[lane] = cls_combine(previous, values[k], false, CLS_ARGS);
        CLS_EMIT(row + k, lane, items[lane], previous);
      }
    }
  }
  // The next block continues from the total's very bits.
  if (has_totals) CLS_FOR_LANES(lane, band) CLS_EMIT(end, lane, totals[after + lane], items[lane]);
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(scan_lines)(global const cls_value* totals, long has_source, global cls_value* source, CLS_LINES_PARAMS,
                          CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  if (!has_source) cls_stage_neutral(CLS_ARGS);
  const cls_lines lines = {outer, length, inner, 1, blocks};
  CLS_FOR_BANDS(number, lines) {
    const cls_band band = cls_band_of(lines, number);
    if (has_source) {
      cls_scan_band(lines, band, totals, true, source, CLS_ARGS);
    } else {
      cls_scan_band(lines, band, totals, false, source, CLS_ARGS);
    }
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
