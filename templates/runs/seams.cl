// Joins the runs of one part of a longer sequence to those of its neighbours. A run belongs to the part that it starts
// in. The keys are the first and the last of each part, and CLS_VALUES has the total of each part's first run.
bool cls_test(long i, CLS_PARAMS);
cls_value cls_combine(cls_value a, cls_value b, CLS_PARAMS);

CLS_INLINE bool cls_continues_run(long part, CLS_PARAMS) {
  return part > 0 && 2 * part < cls_n && !cls_test(2 * part, CLS_ARGS);
}

CLS_KERNEL(1)
void CLS_NAME(seams)(global const uchar* is_one_run, long own, global cls_value* totals, long last,
                     global uchar* goes_on, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  *goes_on = cls_continues_run(own, CLS_ARGS);
  bool is_open = !(*goes_on && is_one_run[own]);
  for (long part = own + 1; is_open && cls_continues_run(part, CLS_ARGS); ++part) {
    totals[last] = cls_combine(totals[last], CLS_VALUES[part], CLS_ARGS);
    is_open = is_one_run[part];
  }
  CLS_LEAVE();
}
