// Reduction on a CPU. Each block of CLS_ITEMS indices gives one partial, so the bits do not depend on the core count.
// A block has CLS_UNROLL (a power of two) independent totals, which is what lets a float sum vectorise.
// With CLS_ROUNDS they begin with elements, since a float's neutral is seldom exact: 0 + -0 is 0.
cls_value cls_neutral(CLS_PARAMS);
cls_value cls_map(long i, CLS_PARAMS);
cls_value cls_combine(cls_value a, cls_value b, CLS_PARAMS);

CLS_INLINE void cls_clear(cls_value* totals, CLS_PARAMS) {
  for (int lane = 0; lane < CLS_UNROLL; ++lane) totals[lane] = cls_neutral(CLS_ARGS);
}

// Only the first `live` totals count.
CLS_INLINE cls_value cls_fold(cls_value* totals, int live, CLS_PARAMS) {
  for (int width = CLS_UNROLL / 2; width > 0; width /= 2) {
    const int pairs = live == CLS_UNROLL ? width : min(width, live - width);
    for (int lane = 0; lane < pairs; ++lane) totals[lane] = cls_combine(totals[lane], totals[lane + width], CLS_ARGS);
  }
  return totals[0];
}

CLS_INLINE cls_value cls_reduce_serially(long first, long stride, int count, CLS_PARAMS) {
  cls_value total = cls_neutral(CLS_ARGS);
  CLS_LOOP_HINT(unroll(disable))
  for (int k = 0; k < count; ++k) {
    const cls_value value = cls_map(first + k * stride, CLS_ARGS);
    total = k > 0 ? cls_combine(total, value, CLS_ARGS) : value;
  }
  return total;
}

CLS_INLINE cls_value cls_reduce_block(long first, long stride, int count, CLS_PARAMS) {
  cls_value totals[CLS_UNROLL];
#if CLS_ROUNDS
  if (count < CLS_UNROLL || CLS_UNROLL == 1) return cls_reduce_serially(first, stride, count, CLS_ARGS);
  CLS_LOOP_HINT(vectorize(enable))
  for (int lane = 0; lane < CLS_UNROLL; ++lane) totals[lane] = cls_map(first + lane * stride, CLS_ARGS);
  int done = CLS_UNROLL;
#else
  cls_clear(totals, CLS_ARGS);
  int done = 0;
#endif
  for (; stride == 1 && done + CLS_UNROLL <= count; done += CLS_UNROLL) {
#if CLS_HAS_LOOPS  // So many copies of such a snippet would take many seconds to compile.
    CLS_LOOP_HINT(vectorize(enable))
#else  // Not every driver vectorises what is merely unrolled.
    CLS_LOOP_HINT(vectorize_width(CLS_UNROLL))
#endif
    for (int lane = 0; lane < CLS_UNROLL; ++lane) {
      totals[lane] = cls_combine(totals[lane], cls_map(first + done + lane, CLS_ARGS), CLS_ARGS);
    }
  }
  for (; done < count; ++done) {
    const int lane = done % CLS_UNROLL;
    totals[lane] = cls_combine(totals[lane], cls_map(first + done * stride, CLS_ARGS), CLS_ARGS);
  }
  return cls_fold(totals, CLS_UNROLL, CLS_ARGS);
}

CLS_KERNEL(1)
void CLS_NAME(shares)(global cls_value* out, long out_offset, long start, long stride, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long blocks = max((cls_n + CLS_ITEMS - 1) / CLS_ITEMS, 1L);
  const long worker = get_global_id(0), workers = get_global_size(0);
  const long end = cls_share_begin(blocks, worker + 1, workers);
  for (long block = cls_share_begin(blocks, worker, workers); block < end; ++block) {
    const long done = block * CLS_ITEMS;
    out[out_offset + block] =
        cls_reduce_block(start + done * stride, stride, min(cls_n - done, (long)CLS_ITEMS), CLS_ARGS);
  }
}

CLS_KERNEL(1)
void CLS_NAME(partials)(global cls_value* out, long out_offset, global const cls_value* partials, long count,
                        CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  cls_value totals[CLS_UNROLL];
  cls_clear(totals, CLS_ARGS);
  const int live = CLS_ROUNDS ? min(count, (long)CLS_UNROLL) : CLS_UNROLL;
  long k = 0;
  for (; CLS_ROUNDS && k < live; ++k) totals[k] = partials[k];
  for (; k < count; ++k) totals[k % CLS_UNROLL] = cls_combine(totals[k % CLS_UNROLL], partials[k], CLS_ARGS);
  out[out_offset] = cls_fold(totals, live, CLS_ARGS);
}
