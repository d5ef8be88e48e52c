// A work-group's runs in one tile. Each start ends the run before it, and so index cls_n counts as one too.
// The keys stay in registers, by rows. In between, each work-item folds a *strip*: the slots of one word of flags.
#include "block/load.cl"
#include "block/rank_flags.cl"
#include "runs/common.cl"
#define CLS_PREFIX cls_run
#include "block/scan.cl"
#undef CLS_PREFIX

#define CLS_STRIPS (CLS_TILE / CLS_WORD_BITS)

typedef struct {
  cls_flag_storage ranks;
  cls_run_group_storage partials;
#if CLS_REDUCES
  // At a start, its value gives way to the total before it. The strips begin in different banks.
  cls_value strips[CLS_STRIPS][CLS_WORD_BITS + 1];
#endif
} cls_run_storage;

CLS_INLINE long cls_run_tiles(CLS_PARAMS) { return cls_tiles(cls_n + 1); }

// Loads this work-item's keys. If `tests`, returns the rows that start a run.
CLS_INLINE uint cls_read_keys(cls_element* keys, long base, bool tests, CLS_PARAMS) {
  const long left = cls_n - base;
  const bool has_end = left < CLS_TILE && left % CLS_GROUP_SIZE == (long)get_local_id(0);
  return (left > 0 ? cls_read_rows(keys, base, tests, CLS_ARGS) : 0) | (has_end ? 1u << left / CLS_GROUP_SIZE : 0);
}

#if CLS_REDUCES
CLS_INLINE local cls_value* cls_value_in(local cls_run_storage* tile, int row) {
  const uint id = get_local_id(0);
  return &tile->strips[row * CLS_WORDS_IN_ROW + id / CLS_WORD_BITS][id % CLS_WORD_BITS];
}

CLS_INLINE void cls_read_values(local cls_run_storage* tile, long base, CLS_PARAMS) {
  global const cls_value* first = CLS_VALUES + base + get_local_id(0);
  if (base + CLS_TILE <= cls_n) {
    cls_value values[CLS_ITEMS];
    CLS_LOAD(values, CLS_GROUP_SIZE, first[ahead])
    CLS_FOR_ROWS(row) *cls_value_in(tile, row) = values[row];
  } else {
    const int left = cls_filled(base, cls_n) - (int)get_local_id(0);
#pragma unroll 4
    for (int row = 0; row < CLS_ITEMS; ++row)
      *cls_value_in(tile, row) = row * CLS_GROUP_SIZE < left ? first[row * CLS_GROUP_SIZE] : cls_neutral(CLS_ARGS);
  }
}

CLS_INLINE cls_value cls_fold_strip(local cls_value* strip, uint starts, CLS_PARAMS) {
  cls_value total = strip[0];
#if CLS_GUARDS_LOOPS  // That driver takes minutes to compile a long kernel.
#pragma unroll 1
#else
#pragma unroll 8
#endif
  for (int k = 1; k < CLS_WORD_BITS; ++k) {
    const cls_value value = strip[k];
    if (starts >> k & 1) strip[k] = total;
    total = starts >> k & 1 ? value : cls_combine(total, value, CLS_ARGS);
  }
  return total;
}

// The total that a strip's first start ends, from the total before the strip.
CLS_INLINE cls_value cls_first_total(local const cls_value* strip, uint starts, cls_value before, CLS_PARAMS) {
  const int first = popcount(~starts & (starts - 1));
  return first == 0 ? before : cls_combine(before, strip[first], CLS_ARGS);
}
#else
CLS_INLINE void cls_read_values(local cls_run_storage* tile, long base, CLS_PARAMS) {}
#endif

// Takes this work-item's `rows` that start a run, and returns the result of the strips before its own. After that,
// cls_run_before gives the tile's; and after one more barrier, all totals but the tile's first are in place.
CLS_INLINE cls_run_value cls_scan_runs(local cls_run_storage* tile, uint rows, CLS_PARAMS) {
  cls_order_flags(tile->ranks.flags, tile->ranks.squares, rows);
  const uint id = get_local_id(0), starts = tile->ranks.flags[id];
  cls_run_value own = cls_run_neutral(CLS_ARGS);
  own.starts = popcount(starts);
#if CLS_REDUCES
  if (id < CLS_STRIPS) own.total = cls_fold_strip(tile->strips[id], starts, CLS_ARGS);
#endif
  const cls_run_value before = cls_run_scan_group(tile->partials, own, CLS_ARGS);
  tile->ranks.words[id] = (uint2)(starts, before.starts);
#if CLS_REDUCES
  if (starts != 0 && before.starts != 0) {
    tile->strips[id][popcount(~starts & (starts - 1))] =
        cls_first_total(tile->strips[id], starts, before.total, CLS_ARGS);
  }
#endif
  return before;
}

CLS_INLINE cls_run_value cls_tile_runs(local const cls_run_storage* tile, CLS_PARAMS) {
  return cls_run_before(tile->partials, CLS_STRIPS, CLS_ARGS).value;
}

// `carry` is the result of the earlier tiles, and `before` what cls_scan_runs gave.
CLS_INLINE void cls_write_runs(local cls_run_storage* tile, const cls_element* keys, uint rows, long base,
                               cls_run_value carry, cls_run_value before, CLS_PARAMS) {
  const uint id = get_local_id(0);
#if CLS_REDUCES
  const uint starts = tile->ranks.words[id].x;
  if (starts != 0 && before.starts == 0 && base > 0) {
    const cls_value earlier = id > 0 ? cls_combine(carry.total, before.total, CLS_ARGS) : carry.total;
    cls_ends[carry.starts - 1] = cls_first_total(tile->strips[id], starts, earlier, CLS_ARGS);
  }
#endif
  bool is_start;
  if (base + CLS_TILE > cls_n && (cls_n - base) % CLS_GROUP_SIZE == id) {
    const int row = (cls_n - base) / CLS_GROUP_SIZE;
    const uint rank = cls_rank_flag(&tile->ranks, row, &is_start);
#if CLS_REDUCES
    if (rank > 0) cls_ends[carry.starts + rank - 1] = *cls_value_in(tile, row);
#endif
    cls_finish_runs(carry.starts + rank, CLS_ARGS);
    rows &= ~(1u << row);
  }
  CLS_FOR_ROWS(row) {  // Only the stores have a condition, so that the rows need not wait for each other.
    const cls_count run = carry.starts + cls_rank_flag(&tile->ranks, row, &is_start);
#if CLS_REDUCES
    const cls_value total = *cls_value_in(tile, row);
    if (rows >> row & 1) cls_kept[run] = keys[row];
    if ((rows >> row & 1) & (run != carry.starts)) (cls_ends - 1)[run] = total;
#else
    if (rows >> row & 1) cls_kept[run] = keys[row], cls_ends[run] = base + id + row * CLS_GROUP_SIZE;
#endif
  }
}
