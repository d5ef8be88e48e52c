// The values of a walk's tile: snippets run by rows, and then each work-item scans its strip. A barrier goes between
// any two of these steps.
#include "segments/restart.cl"
#include "segments/walk.cl"

// A gap after each line of local memory's banks keeps the strips of neighbours in different ones.
#define CLS_LINE (128 / sizeof(cls_value) < CLS_ITEMS ? CLS_ITEMS : 128 / sizeof(cls_value) < 32 ? 16 : 32)
#define CLS_GAP_AFTER (CLS_LINE < CLS_GROUP_SIZE ? CLS_LINE : CLS_GROUP_SIZE)
#define CLS_SPREAD(slot) ((uint)(slot) + (uint)(slot) / (uint)CLS_GAP_AFTER)

typedef struct {
  cls_value values[CLS_SPREAD(CLS_TILE)];
  cls_run_group_storage partials;  // Of the strips.
} cls_tile;

// What the walk has so far of a segment that goes on.
typedef struct {
  cls_value value;
  uint exists;
} cls_carry;

CLS_INLINE local cls_value* cls_slot_in_row(local cls_tile* tile, int row) {
  return tile->values + row * CLS_SPREAD(CLS_GROUP_SIZE) + CLS_SPREAD(get_local_id(0));
}

// The slots past a tile's end are copied about, so they must have been set once.
CLS_INLINE void cls_fill_tile(local cls_tile* tile, cls_value value) {
  CLS_FOR_ROWS(row) {
    *cls_slot_in_row(tile, row) = value;
  }
}

// The elements of the share's tail get the visit `of_tail`.
CLS_INLINE cls_value cls_element_in_row(local const cls_window* window, const cls_walk* walk, int row, bool is_flat,
                                        cls_visit of_tail, CLS_PARAMS) {
  const cls_place place = cls_place_in_row(window, walk, row, is_flat);
  return cls_element(place, place.segment == walk->left.to.segment ? of_tail : CLS_ONLY_VISIT, CLS_ARGS);
}

// No value of `count` rows is used before all are loaded, so that their loads are in flight together.
#define CLS_LOAD_ROWS(first, count, is_flat)                                                              \
  do {                                                                                                    \
    cls_value values[count];                                                                              \
    _Pragma("unroll") for (int k = 0; k < (count); ++k) values[k] =                                       \
        cls_element_in_row(window, walk, (first) + k, is_flat, of_tail, CLS_ARGS);                        \
    _Pragma("unroll") for (int k = 0; k < (count); ++k) * cls_slot_in_row(tile, (first) + k) = values[k]; \
  } while (0)

// The slots past the tile's end keep what they held, which no operator gets to see.
CLS_INLINE void cls_load_tile(local cls_tile* tile, local const cls_window* window, const cls_walk* walk,
                              cls_visit of_tail, CLS_PARAMS) {
  enum { some = CLS_ITEMS > 8 ? 8 : CLS_ITEMS > 2 ? 2 : 1 };
  const int rows = cls_own_rows(walk);
  int row = 0;
  if (cls_is_plain(walk)) {
    CLS_LOAD_ROWS(0, CLS_ITEMS, true);
    row = CLS_ITEMS;
  }
#pragma unroll 1
  for (; row + some <= rows; row += some) CLS_LOAD_ROWS(row, some, false);
  if (row < rows) {
    cls_value values[some];
#pragma unroll
    for (int k = 0; k + 1 < some; ++k)
      values[k] =
          row + k < rows ? cls_element_in_row(window, walk, row + k, false, of_tail, CLS_ARGS) : cls_neutral(CLS_ARGS);
#pragma unroll
    for (int k = 0; k + 1 < some; ++k) *cls_slot_in_row(tile, row + k) = values[k];
  }
}

CLS_INLINE local cls_value* cls_own_strip(local cls_tile* tile) {
  return tile->values + CLS_SPREAD(get_local_id(0) * CLS_ITEMS);
}

// Leaves the result since the last of `starts` in each slot, or only in those before a start and in the last. Returns
// the strip's.
CLS_INLINE cls_run_partial cls_scan_strip(local cls_tile* tile, uint starts, cls_carry carry, bool in_all, CLS_PARAMS) {
  local cls_value* strip = cls_own_strip(tile);
  cls_value values[CLS_ITEMS];
  CLS_FOR_ROWS(k) values[k] = strip[k];
  cls_value total = values[0];
  if (get_local_id(0) == 0 && carry.exists) total = cls_join(carry.value, total, CLS_ARGS);
#pragma unroll
  for (int k = 1; k < CLS_ITEMS; ++k) {
    if (in_all || starts >> k & 1) strip[k - 1] = total;
    total = cls_run_combine(total, values[k], starts >> k & 1, CLS_ARGS);
  }
  strip[CLS_ITEMS - 1] = total;
  return cls_run_make_partial(total, starts != 0);
}

// After a scan of the strips' results. Goes on from the earlier strips, in all slots before the first start or only in
// the last of them.
CLS_INLINE void cls_continue_strip(local cls_tile* tile, uint starts, bool in_all, CLS_PARAMS) {
  const int id = get_local_id(0), open = id == 0 ? 0 : min((int)popcount(~starts & (starts - 1)), CLS_ITEMS);
  const cls_value before = cls_run_before(tile->partials, id, CLS_ARGS).value;
  local cls_value* strip = cls_own_strip(tile);
  if (in_all) {
#pragma unroll
    for (int k = 0; k < CLS_ITEMS; ++k) {
      if (k < open) strip[k] = cls_join(before, strip[k], CLS_ARGS);
    }
  } else if (open > 0) {
    strip[open - 1] = cls_join(before, strip[open - 1], CLS_ARGS);
  }
}
