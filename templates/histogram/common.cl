// What all histogram kernels share. Each index gives a *sample*, which decides its bin, and a weight. CLS_PARAMS ends
// with cls_bins and the first index, cls_start. The prelude supplies the two hooks, and:
//   CLS_HAS_EDGES              The sample is a number's bits, for histogram/edges.cl. Otherwise it is the bin.
//   CLS_LANE, CLS_SUMS_FLOATS  A weight has room for CLS_LANES numbers of this type, and uses CLS_LIVE_LANES.
//   CLS_GIVES_HALVES           The sums are rounded to those at the end.
CLS_SAMPLE cls_sample_at(long i, CLS_PARAMS);
cls_value cls_weight_at(long i, CLS_PARAMS);

typedef CLS_SAMPLE cls_sample;
typedef CLS_LANE cls_lane;

// Each lane of each bin is a *cell*, which is summed apart.
typedef union {
  cls_value value;
  cls_lane lanes[CLS_LANES];
} cls_weight;

CLS_INLINE long cls_cells(CLS_PARAMS) { return cls_bins * CLS_LANES; }

// Runs the statement after it for this work-item's share of `count` things. On a GPU that is one, or none.
#if CLS_GROUP_SIZE == 1
#define CLS_FOR_OWN_SHARE(k, count)                                          \
  for (long k = cls_even_share(count, cls_group(), cls_groups()),            \
            cls_stop = cls_even_share(count, cls_group() + 1, cls_groups()); \
       k < cls_stop; ++k)
#else
#define CLS_FOR_OWN_SHARE(k, count) for (long k = get_global_id(0); k < (count); k += cls_groups() * CLS_GROUP_SIZE)
#endif

CLS_INLINE void cls_write_cell(global uchar* out, long offset, long cell, cls_lane sum, bool accumulates) {
  const long at = offset * CLS_LANES + cell;
#if CLS_GIVES_HALVES
  vstore_half(accumulates ? vload_half(at, (global half*)out) + sum : sum, at, (global half*)out);
#else
  ((global cls_lane*)out)[at] = accumulates ? ((global cls_lane*)out)[at] + sum : sum;
#endif
}

// A sample's bin is at least `first`, and at most `doubt` more. All from cls_bins on are left out; -1 wraps to those.
typedef struct {
  uint first, doubt;
} cls_guess;

#if !CLS_HAS_EDGES
CLS_INLINE cls_guess cls_guess_bin(cls_sample sample, CLS_PARAMS) {
  return (cls_guess){(ulong)sample >> 32 != 0 ? UINT_MAX : (uint)sample, 0};
}
CLS_INLINE bool cls_reaches(cls_sample sample, uint edge, CLS_PARAMS) { return false; }
#else
CLS_INLINE bool cls_reaches(cls_sample sample, uint edge, CLS_PARAMS);
#endif

// A search among the edges has three parts: to keep the guess within them, to halve its doubt until that is at most 1,
// and a last comparison. No branch depends on a comparison.
CLS_INLINE cls_guess cls_within_edges(cls_guess guess, CLS_PARAMS) {
  const uint next_edge = min(guess.first + 1, (uint)cls_bins);
  return (cls_guess){next_edge - 1, min(guess.doubt, (uint)cls_bins + 1 - next_edge)};
}

CLS_INLINE cls_guess cls_halve_doubt(cls_sample sample, cls_guess guess, CLS_PARAMS) {
  const uint step = guess.doubt / 2;
  return (cls_guess){guess.first + (step & -(uint)cls_reaches(sample, guess.first + 1 + step, CLS_ARGS)),
                     guess.doubt - step};
}

CLS_INLINE uint cls_last_comparison(cls_sample sample, cls_guess guess, CLS_PARAMS) {
  return guess.first + cls_reaches(sample, guess.first + 1, CLS_ARGS);
}

CLS_INLINE uint cls_settle_bin(cls_sample sample, cls_guess guess, CLS_PARAMS) {
  guess = cls_within_edges(guess, CLS_ARGS);
  while (guess.doubt > 1) guess = cls_halve_doubt(sample, guess, CLS_ARGS);
  return cls_last_comparison(sample, guess, CLS_ARGS);
}
