// What all scan kernels share: where elements come from and items go.
// The prelude supplies the switches CLS_SEGMENTED, CLS_STAGED, CLS_LAST_ITEM, CLS_ROUNDS and CLS_ACROSS; with the last,
// CLS_USES_LAST_ITEM; and these hooks.
cls_value cls_input(long i, bool* starts_segment, CLS_PARAMS);
void cls_output(long i, cls_value item, cls_value previous, cls_value last, CLS_PARAMS);

// Some methods read an element twice. The direct path evaluates the snippets again; the staged path must not.
typedef enum { CLS_ONLY_VISIT, CLS_FIRST_VISIT, CLS_SECOND_VISIT } cls_visit;

// On the staged path, cls_staged holds each index's input and later its item, then the neutral at [cls_n].
CLS_INLINE cls_partial cls_element(long i, cls_visit visit, CLS_PARAMS) {
#if CLS_STAGED && CLS_ACROSS
  if (cls_parts > 0) visit = CLS_SECOND_VISIT;  // The ranks have their totals.
#endif
#if CLS_STAGED
  if (visit == CLS_SECOND_VISIT) return cls_make_partial(cls_staged[i], CLS_SEGMENTED && cls_staged_starts[i]);
#endif
  bool starts_segment = false;
  const cls_value value = cls_input(i, &starts_segment, CLS_ARGS);
#if CLS_STAGED
  if (visit == CLS_FIRST_VISIT) cls_staged[i] = value;
  if (CLS_SEGMENTED) cls_staged_starts[i] = starts_segment;
#endif
  return cls_make_partial(value, starts_segment);
}

// `previous` is the item before, whether or not a segment starts here. `last` counts only with CLS_LAST_ITEM.
CLS_INLINE void cls_emit(long i, cls_value item, cls_value previous, bool starts_segment, cls_value last, CLS_PARAMS) {
#if CLS_ACROSS  // The next rank goes on from the total's very bits.
  if (CLS_ROUNDS && i == cls_n - 1 && cls_part < cls_parts) item = CLS_ITEM_AFTER_PART(cls_part);
  if (CLS_USES_LAST_ITEM) last = CLS_ITEM_AFTER_PART(cls_parts - 1);
#endif
#if CLS_STAGED
  cls_staged[i] = item;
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
  const bool starts_segment = CLS_SEGMENTED && cls_staged_starts[i];
  cls_value previous = cls_staged[i == 0 || starts_segment ? cls_n : i - 1], last = cls_staged[cls_n - 1];
#if CLS_ACROSS
  if (i == 0 && !starts_segment && cls_part > 0) previous = CLS_ITEM_AFTER_PART(cls_part - 1);
  if (CLS_USES_LAST_ITEM) last = CLS_ITEM_AFTER_PART(cls_parts - 1);
#endif
  cls_output(i, cls_staged[i], previous, last, CLS_ARGS);
}
#endif
