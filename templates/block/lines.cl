// Work along an axis that is not the last, of `outer` x `length` x `inner` elements. Neighbouring lines lie side by
// side, so a work-item takes a *band* of CLS_LANES of them, and goes down its rows. Where lines are too few to fill the
// device, the rows are dealt into `blocks`; and where they are too few to fill a cache line, `folds` rows count as one.
#include "base/place.cl"
#include "block/tile.cl"

#define CLS_LINES_PARAMS long outer, long length, long inner, long folds, long blocks
#define CLS_LINES ((cls_lines){outer, length, inner, folds, blocks})

typedef struct {
  long outer, length, inner, folds, blocks;
} cls_lines;

typedef struct {
  long plane, block;
  long lane;  // The first.
  int lanes;
  long begin, end;  // Its rows. Those past the last whole fold are left out.
} cls_band;

CLS_INLINE long cls_width(cls_lines lines) { return lines.folds * lines.inner; }
CLS_INLINE long cls_bands_in_row(cls_lines lines) { return cls_divide_up(cls_width(lines), CLS_LANES); }

// A CPU's work-item takes consecutive bands; a GPU's neighbours do.
CLS_INLINE long cls_band_share(cls_lines lines, long worker) {
  return cls_even_share(lines.outer * lines.blocks * cls_bands_in_row(lines), worker, get_global_size(0));
}
#if CLS_GROUP_SIZE == 1
#define CLS_FOR_BANDS(number, lines)                                                                                 \
  for (long number = cls_band_share(lines, get_global_id(0)), cls_end = cls_band_share(lines, get_global_id(0) + 1); \
       number < cls_end; ++number)
#else
#define CLS_FOR_BANDS(number, lines) \
  for (long number = get_global_id(0); number < cls_band_share(lines, get_global_size(0)); number += get_global_size(0))
#endif
#define CLS_FOR_LANES(lane, band) for (int lane = 0; lane < (CLS_LANES > 1 ? (band).lanes : 1); ++lane)

CLS_INLINE cls_band cls_band_of(cls_lines lines, long number) {
  const long in_row = cls_bands_in_row(lines), rows = lines.length / lines.folds;
  cls_band band = {number / in_row / lines.blocks, number / in_row % lines.blocks, number % in_row * CLS_LANES};
  band.lanes = min(cls_width(lines) - band.lane, (long)CLS_LANES);
  band.begin = cls_even_share(rows, band.block, lines.blocks);
  band.end = cls_even_share(rows, band.block + 1, lines.blocks);
  return band;
}

CLS_INLINE cls_place cls_place_in_band(cls_lines lines, cls_band band, long row, int lane) {
  const long column = band.lane + lane, fold = lines.folds > 1 ? column / lines.inner : 0;
  return (cls_place){(band.plane - fold) * lines.inner + column, row * lines.folds + fold,
                     (band.plane * lines.length + row * lines.folds) * lines.inner + column};
}

// The rows past the last whole fold make one more row for the first so many lanes of the band. It may be negative.
CLS_INLINE long cls_lanes_left_over(cls_lines lines, cls_band band) {
  return band.block + 1 == lines.blocks ? lines.length % lines.folds * lines.inner - band.lane : 0;
}

// Where the band's first lane has its result. The results are `outer` x `blocks * folds` x `inner` elements.
CLS_INLINE long cls_result_of(cls_lines lines, cls_band band) {
  return (band.plane * lines.blocks + band.block) * cls_width(lines) + band.lane;
}
