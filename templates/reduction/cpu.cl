// Reduction on a CPU. Each tile of CLS_ITEMS indices gives one partial, so the bits do not depend on the core count.
// A tile has CLS_ACCUMULATORS (a power of two) independent totals, which is what lets a float sum vectorise.
// With floats they begin with elements, since their neutral is seldom exact: 0 + -0 is 0.
#include "reduction/common.cl"

CLS_INLINE void cls_clear(cls_value* totals, CLS_PARAMS) {
  for (int lane = 0; lane < CLS_ACCUMULATORS; ++lane) totals[lane] = cls_neutral(CLS_ARGS);
}

// Only the first `live` totals count.
CLS_INLINE cls_value cls_fold(cls_value* totals, int live, CLS_PARAMS) {
  for (int width = CLS_ACCUMULATORS / 2; width > 0; width /= 2) {
    const int pairs = live == CLS_ACCUMULATORS ? width : min(width, live - width);
    for (int lane = 0; lane < pairs; ++lane) totals[lane] = cls_reduce(totals[lane], totals[lane + width], CLS_ARGS);
  }
  return totals[0];
}

CLS_INLINE cls_value cls_reduce_serially(long first, long stride, int count, CLS_PARAMS) {
  cls_value total = cls_neutral(CLS_ARGS);
  CLS_LOOP_HINT(unroll(disable))
  for (int k = 0; k < count; ++k) {
    const cls_value value = cls_map(first + k * stride, CLS_ARGS);
    total = k > 0 ? cls_reduce(total, value, CLS_ARGS) : value;
  }
  return total;
}

CLS_INLINE cls_value cls_reduce_tile(long first, long stride, int count, CLS_PARAMS) {
  cls_value totals[CLS_ACCUMULATORS];
#if cls_rounds
  if (count < CLS_ACCUMULATORS || CLS_ACCUMULATORS == 1) return cls_reduce_serially(first, stride, count, CLS_ARGS);
  CLS_LOOP_HINT(vectorize(enable))
  for (int lane = 0; lane < CLS_ACCUMULATORS; ++lane) totals[lane] = cls_map(first + lane * stride, CLS_ARGS);
  int done = CLS_ACCUMULATORS;
#else
  cls_clear(totals, CLS_ARGS);
  int done = 0;
#endif
  for (; stride == 1 && done + CLS_ACCUMULATORS <= count; done += CLS_ACCUMULATORS) {
#if CLS_HAS_LOOPS  // So many copies of such a snippet would take many seconds to compile.
    CLS_LOOP_HINT(vectorize(enable))
#elif defined(__SPIR__)  // Intel's runtime gets no hints, and leaves this scalar if it may unroll it.
#pragma unroll 1
#else  // Not every driver vectorises what is merely unrolled.
    CLS_LOOP_HINT(vectorize_width(CLS_ACCUMULATORS))
#endif
    for (int lane = 0; lane < CLS_ACCUMULATORS; ++lane) {
      totals[lane] = cls_reduce(totals[lane], cls_map(first + done + lane, CLS_ARGS), CLS_ARGS);
    }
  }
  for (; done < count; ++done) {
    const int lane = done % CLS_ACCUMULATORS;
    totals[lane] = cls_reduce(totals[lane], cls_map(first + done * stride, CLS_ARGS), CLS_ARGS);
  }
  return cls_fold(totals, CLS_ACCUMULATORS, CLS_ARGS);
}

CLS_INLINE long cls_partial_count(CLS_PARAMS) { return max(cls_divide_up(cls_n, CLS_ITEMS), 1L); }

CLS_INLINE long cls_first_tile(long worker, CLS_PARAMS) {
  return cls_even_share(cls_partial_count(CLS_ARGS), worker, get_global_size(0));
}

CLS_INLINE cls_value cls_partial_of(long tile, long start, long stride, CLS_PARAMS) {
  const long done = tile * CLS_ITEMS;
  return cls_reduce_tile(start + done * stride, stride, min(cls_n - done, (long)CLS_ITEMS), CLS_ARGS);
}

// The partials go to the totals in turn, like the elements of a tile.
CLS_INLINE void cls_add_partial(cls_value* totals, long tile, cls_value partial, CLS_PARAMS) {
  cls_value* total = totals + tile % CLS_ACCUMULATORS;
  *total = cls_rounds && tile < CLS_ACCUMULATORS ? partial : cls_reduce(*total, partial, CLS_ARGS);
}

CLS_INLINE cls_value cls_fold_partials(cls_value* totals, CLS_PARAMS) {
  const long live = cls_rounds ? min(cls_partial_count(CLS_ARGS), (long)CLS_ACCUMULATORS) : CLS_ACCUMULATORS;
  return cls_fold(totals, live, CLS_ARGS);
}
