// A work-group's scan of one tile in local memory. CLS_GROUP_SIZE is a power of two, and CLS_ITEMS is odd.
// Snippets run by rows. In between, each work-item scans a *strip* of CLS_ITEMS consecutive slots.
#include "block/flags.cl"
#include "block/load.cl"
#include "scan/edges.cl"
#define CLS_PREFIX cls
#include "block/scan.cl"
#undef CLS_PREFIX

typedef struct {
  cls_value values[CLS_TILE];  // The elements; after cls_scan_tile, the results from the tile's start.
  cls_group_storage partials;  // Of the strips' totals.
#if cls_is_segmented
  cls_squares squares;
  uint starts[CLS_GROUP_SIZE + 1];  // A bit for each slot at which a segment starts.
  int first_start;                  // The first such slot, or CLS_TILE.
#endif
} cls_scan_storage;

CLS_INLINE void cls_place(local cls_scan_storage* tile, int row, cls_partial element, uint* starts) {
  tile->values[row * CLS_GROUP_SIZE + get_local_id(0)] = element.value;
  if (cls_has_start(element)) *starts |= 1u << row;
}

CLS_INLINE void cls_finish_placing(local cls_scan_storage* tile, uint starts) {
#if cls_is_segmented
  if (get_local_id(0) == 0) tile->first_start = CLS_TILE, tile->starts[CLS_GROUP_SIZE] = 0;
  cls_order_flags(tile->starts, tile->squares, starts);
#else
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// Slots past the end get the neutral, so that the operator never sees a value that the user did not make.
CLS_INLINE void cls_load_tile(local cls_scan_storage* tile, long base, cls_visit visit, CLS_PARAMS) {
  uint starts = 0;
  if (base + CLS_TILE <= cls_n) {
    cls_partial elements[CLS_ITEMS];
    CLS_LOAD(elements, CLS_GROUP_SIZE, cls_element_in_row(base, ahead, visit, CLS_ARGS))
    CLS_FOR_ROWS(row) cls_place(tile, row, elements[row], &starts);
  } else {
    const cls_partial empty = cls_empty(CLS_ARGS);
    CLS_FOR_ROWS(row) cls_place(tile, row, empty, &starts);
    const int rows = (cls_filled(base, cls_n) + CLS_GROUP_SIZE - 1 - (int)get_local_id(0)) / CLS_GROUP_SIZE;
#pragma unroll 4
    for (int row = 0; row < rows; ++row)
      cls_place(tile, row, cls_element_in_row(base, row * CLS_GROUP_SIZE, visit, CLS_ARGS), &starts);
  }
  cls_finish_placing(tile, starts);
#if CLS_EDGE > 0
  barrier(CLK_GLOBAL_MEM_FENCE);  // One work-item's output may overwrite another's input.
#endif
}

// The bits of the slots from this one on: at least CLS_ITEMS of them.
CLS_INLINE uint cls_starts_from(local const cls_scan_storage* tile, uint slot) {
#if cls_is_segmented
  local const uint* word = tile->starts + slot / CLS_WORD_BITS;
  return ((ulong)word[1] << CLS_WORD_BITS | word[0]) >> slot % CLS_WORD_BITS;
#else
  return 0;
#endif
}

// Returns the result up to the end of this work-item's strip. Others may read the tile after one more barrier.
CLS_INLINE cls_partial cls_scan_tile(local cls_scan_storage* tile, CLS_PARAMS) {
  const int id = get_local_id(0), first = id * CLS_ITEMS;
  cls_value results[CLS_ITEMS];
  cls_partial strip;
  const uint starts = cls_starts_from(tile, first);
  const int before_start =
      cls_is_segmented ? popcount(~starts & (starts - 1)) : CLS_ITEMS;  // Slots, before the strip's first.
#pragma unroll
  for (int k = 0; k < CLS_ITEMS; ++k) {
    const cls_partial element = cls_make_partial(tile->values[first + k], cls_is_segmented && (starts >> k & 1));
    strip = k == 0 ? element : cls_join(strip, element, CLS_ARGS);
    results[k] = strip.value;
  }

  cls_scan_sub_groups(tile->partials, strip, CLS_ARGS);
  const cls_partial before = cls_before(tile->partials, id, CLS_ARGS);

#pragma unroll
  for (int k = 0; k < CLS_ITEMS; ++k) {
    if (cls_must_combine(id > 0)) results[k] = cls_combine(before.value, results[k], k >= before_start, CLS_ARGS);
    tile->values[first + k] = results[k];
  }
#if cls_is_segmented
  if (cls_has_start(strip) && !cls_has_start(before)) tile->first_start = first + before_start;
#endif
  return cls_make_partial(results[CLS_ITEMS - 1], cls_has_start(before) | cls_has_start(strip));
}

// The result from the start of a scanned tile up to a slot.
CLS_INLINE cls_partial cls_up_to(local const cls_scan_storage* tile, int slot) {
#if cls_is_segmented
  return cls_make_partial(tile->values[slot], slot >= tile->first_start);
#else
  return cls_make_partial(tile->values[slot], false);
#endif
}

// The items around a tile. Its last item is taken from `after`, not computed again, since the next tile continues
// from those very bits.
typedef struct {
  cls_value before, after, last;
  CLS_ALIGN_FOR_COPIES
} cls_carries;

CLS_INLINE void cls_emit_slot(local const cls_scan_storage* tile, long i, int slot, bool is_first, bool is_last,
                              bool is_preceded, cls_carries carries, CLS_PARAMS) {
  const cls_value item =
      is_last ? carries.after : cls_extend_if(is_preceded, carries.before, cls_up_to(tile, slot), CLS_ARGS);
  const cls_value previous =
      is_first ? carries.before : cls_extend_if(is_preceded, carries.before, cls_up_to(tile, slot - 1), CLS_ARGS);
  cls_emit(i, item, previous, cls_starts_from(tile, slot) & 1, carries.last, CLS_ARGS);
}

CLS_INLINE void cls_emit_tile(local const cls_scan_storage* tile, long base, cls_carries carries, CLS_PARAMS) {
  const int id = get_local_id(0), filled = cls_filled(base, cls_n);
  const bool is_preceded = cls_is_preceded(base, CLS_ARGS);
  if (base + id == 0) cls_stage_neutral(CLS_ARGS);
  if (filled == CLS_TILE) {
    CLS_FOR_ROWS(row) {
      const bool is_first = row == 0 && id == 0, is_last = row == CLS_ITEMS - 1 && id == CLS_GROUP_SIZE - 1;
      const int ahead = row * CLS_GROUP_SIZE;
      cls_emit_slot(tile, base + id + ahead, id + ahead, is_first, is_last, is_preceded, carries, CLS_ARGS);
    }
  } else {
#pragma unroll 1
    for (int slot = id; slot < filled; slot += CLS_GROUP_SIZE) {
      cls_emit_slot(tile, base + slot, slot, slot == 0, slot == filled - 1, is_preceded, carries, CLS_ARGS);
    }
  }
}
