// What all scan kernels share: where elements come from and items go.
// The prelude supplies an operator with the prefix cls; the switches CLS_STAGED, CLS_COPIES_TILES, CLS_LAST_ITEM and
// CLS_IS_PART; with the last, CLS_USES_LAST_ITEM; and two hooks.
#define CLS_PREFIX cls
#include "block/partial.cl"
#undef CLS_PREFIX

cls_value cls_input(long i, bool* starts_segment, CLS_PARAMS);
void cls_output(long i, cls_value item, cls_value previous, cls_value last, CLS_PARAMS);

// With CLS_IS_PART the indices are part number cls_part of a longer sequence. cls_part_totals has the result up to the
// end of each of cls_parts parts. There are none yet while this part's own total is being found.
#define CLS_ITEM_AFTER_PART(part) (((global const cls_partial*)cls_part_totals)[part].value)

// Whether any element, of any part, comes before this index or tile.
CLS_INLINE bool cls_is_preceded(long position, CLS_PARAMS) {
#if CLS_IS_PART
  if (cls_part > 0) return true;
#endif
  return position > 0;
}

// The item before index 0.
CLS_INLINE cls_value cls_initial(CLS_PARAMS) {
#if CLS_IS_PART
  if (cls_part > 0) return CLS_ITEM_AFTER_PART(cls_part - 1);
#endif
  return cls_neutral(CLS_ARGS);
}

// Some methods read an element twice. The direct path evaluates the snippets again; the staged path must not.
typedef enum { CLS_ONLY_VISIT, CLS_FIRST_VISIT, CLS_SECOND_VISIT } cls_visit;

CLS_INLINE cls_partial cls_evaluate(long i, CLS_PARAMS) {
  bool starts_segment = false;
  const cls_value value = cls_input(i, &starts_segment, CLS_ARGS);
  return cls_make_partial(value, starts_segment);
}

// On the staged path, cls_staged holds each index's input and later its item, then the neutral at [cls_n].
#if CLS_STAGED || CLS_EDGE > 0
CLS_INLINE void cls_stage_element(long at, cls_partial element, CLS_PARAMS) {
  cls_staged[at] = element.value;
  if (cls_is_segmented) cls_staged_starts[at] = cls_has_start(element);
}

CLS_INLINE cls_partial cls_staged_element(long at, CLS_PARAMS) {
  return cls_make_partial(cls_staged[at], cls_is_segmented && cls_staged_starts[at]);
}
#endif

CLS_INLINE cls_partial cls_element(long i, cls_visit visit, CLS_PARAMS) {
#if CLS_COPIES_TILES
  return cls_staged_element(i + cls_copy_shift, CLS_ARGS);
#elif CLS_STAGED
#if CLS_IS_PART
  if (cls_parts > 0) visit = CLS_SECOND_VISIT;  // The parts have their totals.
#endif
  if (visit == CLS_SECOND_VISIT) return cls_staged_element(i, CLS_ARGS);
  const cls_partial element = cls_evaluate(i, CLS_ARGS);
  if (visit == CLS_FIRST_VISIT) cls_stage_element(i, element, CLS_ARGS);
  return element;
#else
  return cls_evaluate(i, CLS_ARGS);
#endif
}

// `previous` is the item before, whether or not a segment starts here. `last` counts only with CLS_LAST_ITEM.
CLS_INLINE void cls_emit(long i, cls_value item, cls_value previous, bool starts_segment, cls_value last, CLS_PARAMS) {
#if CLS_IS_PART  // The next part goes on from the total's very bits.
  if (cls_rounds && i == cls_n - 1 && cls_part < cls_parts) item = CLS_ITEM_AFTER_PART(cls_part);
  if (CLS_USES_LAST_ITEM) last = CLS_ITEM_AFTER_PART(cls_parts - 1);
#endif
#if CLS_STAGED
  cls_staged[i] = item;
  if (cls_is_segmented) cls_staged_starts[i] = starts_segment;
#else
  cls_output(i, item, starts_segment ? cls_neutral(CLS_ARGS) : previous, last, CLS_ARGS);
#endif
}

// One work-item of every scan calls this. The neutral is staged too, since it may read what the outputs overwrite.
CLS_INLINE void cls_stage_neutral(CLS_PARAMS) {
#if CLS_STAGED
  cls_staged[cls_n] = cls_neutral(CLS_ARGS);
#endif
}

#if CLS_STAGED
CLS_INLINE void cls_apply(long i, CLS_PARAMS) {
  const bool starts_segment = cls_is_segmented && cls_staged_starts[i];
  cls_value previous = cls_staged[i == 0 || starts_segment ? cls_n : i - 1], last = cls_staged[cls_n - 1];
#if CLS_IS_PART
  if (i == 0 && !starts_segment && cls_part > 0) previous = CLS_ITEM_AFTER_PART(cls_part - 1);
  if (CLS_USES_LAST_ITEM) last = CLS_ITEM_AFTER_PART(cls_parts - 1);
#endif
  cls_output(i, cls_staged[i], previous, last, CLS_ARGS);
}
#endif
