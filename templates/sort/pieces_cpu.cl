// A radix pass over the segments that are too long to leave to one worker: count each piece's digits, scan the counts
// through all segments, and move each piece.
#include "sort/cpu_lines.cl"
#include "sort/segments.cl"

CLS_KERNEL(1) void CLS_NAME(count_pieces)(global cls_count* table, long pass, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  for (long unit = cls_group(); unit < cls_pieces(CLS_ARGS); unit += cls_groups()) {
    const cls_leg leg = cls_leg_of(unit, pass, CLS_KEYS_AT_ONCE, CLS_ARGS);
    cls_count counts[2][CLS_BINS] = {{0}};
    for (long base = leg.begin; base < leg.end; base += CLS_KEYS_AT_ONCE) {
      const int count = min(leg.end - base, (long)CLS_KEYS_AT_ONCE);
      uint bins[CLS_KEYS_AT_ONCE];
      cls_find_digits(bins, leg.route.keys_from + base, count, pass, CLS_ARGS);
      cls_count_bins(counts, bins, count);
    }
    for (int bin = 0; bin < CLS_BINS; ++bin) table[unit * CLS_BINS + bin] = counts[0][bin] + counts[1][bin];
  }
}

CLS_KERNEL(1) void CLS_NAME(scan_pieces)(global cls_count* table, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long pieces = cls_pieces(CLS_ARGS);
  cls_count sums[CLS_BINS] = {0};
  for (long unit = 0; unit <= pieces; ++unit, table += CLS_BINS) {
    for (int bin = 0; bin < CLS_BINS; ++bin) {
      const cls_count count = unit < pieces ? table[bin] : 0;
      table[bin] = sums[bin];
      sums[bin] += count;
    }
  }
}

CLS_KERNEL(1) void CLS_NAME(move_pieces)(global const cls_count* table, long pass, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  for (long unit = cls_group(); unit < cls_pieces(CLS_ARGS); unit += cls_groups()) {
    const cls_leg leg = cls_leg_of(unit, pass, CLS_KEYS_AT_ONCE, CLS_ARGS);
    cls_line lines[CLS_BINS];
    cls_count starts[CLS_BINS], next[CLS_BINS], position = leg.target;
    for (int bin = 0; bin < CLS_BINS; ++bin) {
      next[bin] = starts[bin] = position + cls_keys_between(table, leg.first, unit, bin);
      position += cls_keys_between(table, leg.first, leg.further, bin);
    }
    for (long base = leg.begin; base < leg.end; base += CLS_KEYS_AT_ONCE) {
      const int count = min(leg.end - base, (long)CLS_KEYS_AT_ONCE);
      uint bins[CLS_KEYS_AT_ONCE];
      cls_find_digits(bins, leg.route.keys_from + base, count, pass, CLS_ARGS);
      cls_add_to_lines(lines, starts, next, bins, base, count, leg.route);
    }
    cls_flush_lines(lines, starts, next, leg.route);
  }
}
