// Exact sums along an axis that is not the last. A line that has several folds or blocks is posted under its number.
#include "block/lines.cl"
#include "exact/posted.cl"

CLS_INLINE void cls_sum_band(cls_own_sum* sums, cls_lines lines, cls_band band, CLS_PARAMS) {
  const long left_over = cls_lanes_left_over(lines, band);
  CLS_FOR_LANES(lane, band) cls_own_clear(sums + lane);
  // A batch of each lane in turn, which on a CPU finds the rows in the cache.
  for (long row = band.begin; row <= band.end; row += CLS_BATCH) {
    CLS_PLAIN_LOOP
    CLS_FOR_LANES(lane, band) {
      cls_own_add_run(sums + lane, cls_place_in_band(lines, band, row, lane).i, cls_width(lines),
                      min(band.end + (lane < left_over) - row, (long)CLS_BATCH), CLS_ARGS);
    }
  }
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(lines)(global CLS_RESULT* out, long out_offset, global int* posted, CLS_LINES_PARAMS, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const cls_lines lines = CLS_LINES;
  CLS_FOR_BANDS(number, lines) {
    const cls_band band = cls_band_of(lines, number);
    cls_own_sum sums[CLS_LANES];
    cls_sum_band(sums, lines, band, CLS_ARGS);
    CLS_PLAIN_LOOP
    CLS_FOR_LANES(lane, band) {
      const long line = cls_place_in_band(lines, band, 0, lane).segment;
      if (folds * blocks > 1) {
        cls_post_sum(posted + line * CLS_WORDS, sums + lane);
      } else {
        out[out_offset + line] = cls_rounded(sums + lane);
      }
    }
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
