// How a CPU's sort splits its keys into buckets of about CLS_ITEMS. The orders are cut into *cells*, a sample shows how
// full each is, and neighbouring cells make up a bucket.
#include "sort/common.cl"

// Even cells are 2^bits wide, and begin at the origin. Keys that crowd around one value get *graded* cells, which lie
// like floats of that many bits on both sides of the origin: one value wide at first, and ever wider.
typedef struct {
  ulong origin;
  ushort bits, cells;
  uint is_graded;
} cls_scale;

typedef struct {
  cls_scale scale;
  uint splits;  // Whether to split into buckets.
  uint ticket;
  ushort bucket_of[CLS_MOST_CELLS];  // The host allocates only those in use.
} cls_plan;

CLS_INLINE uint cls_even_cell(cls_key order, cls_scale scale) {
  const cls_key origin = scale.origin, last = min(scale.cells - 1UL, (ulong)(cls_key)-1);
  return min((cls_key)((cls_key)(max(order, origin) - origin) >> scale.bits), last);
}

CLS_INLINE uint cls_graded_cell(cls_key order, cls_scale scale) {
  const cls_key origin = scale.origin, distance = order >= origin ? order - origin : origin - 1 - order;
  const int exponent = max(CLS_KEY_BITS - (int)clz(distance) - scale.bits, 0);
  const uint step = (exponent << (scale.bits - 1)) + (uint)(distance >> exponent);
  return scale.cells / 2 + (order >= origin ? step : ~step);
}

// Whether a cell holds only one value, and so needs no sorting.
CLS_INLINE bool cls_is_exact(int cell, cls_scale scale) {
  const int step = cell - scale.cells / 2;
  return scale.is_graded ? max(step, ~step) < 1 << scale.bits : scale.bits == 0;
}

CLS_INLINE void cls_find_buckets(uint* bins, global const cls_key* keys, int count, global const cls_plan* plan,
                                 CLS_PARAMS) {
  const cls_scale scale = plan->scale;
  if (scale.is_graded) {
    CLS_LOOP_HINT(interleave_count(1) unroll(disable))
    for (int k = 0; k < count; ++k) bins[k] = cls_graded_cell(cls_order(keys[k], CLS_ARGS), scale);
  } else {
    for (int k = 0; k < count; ++k) bins[k] = cls_even_cell(cls_order(keys[k], CLS_ARGS), scale);
  }
  CLS_LOOP_HINT(vectorize(disable) unroll_count(8))
  for (int k = 0; k < count; ++k) bins[k] = plan->bucket_of[bins[k]];
}

// One for each cell. Returns the even cells that just cover them.
CLS_INLINE cls_scale cls_take_samples(cls_key* samples, int cells, CLS_PARAMS) {
  const long stride = cls_n / cells;
  cls_key least = (cls_key)-1, most = 0;
  CLS_PLAIN_LOOP
  for (int k = 0; k < cells; ++k) {
    const long within = mul_hi((ulong)k * 0x9e3779b97f4a7c15UL, (ulong)stride);  // Keys often have a period.
    samples[k] = cls_order(cls_first_keys(CLS_ARGS)[k * stride + within], CLS_ARGS);
    least = min(least, samples[k]);
    most = max(most, samples[k]);
  }
  cls_scale scale = {least, 0, cells, false};
  while ((ulong)(most - least) >> scale.bits >= (ulong)cells) ++scale.bits;
  return scale;
}

// Counts the samples in each cell, and leaves out those beyond the cells.
CLS_INLINE void cls_count_hits(ushort* hits, const cls_key* samples, cls_scale scale) {
  for (int cell = 0; cell < scale.cells; ++cell) hits[cell] = 0;
  CLS_PLAIN_LOOP
  for (int k = 0; k < scale.cells; ++k) {
    const ulong cell = scale.is_graded ? cls_graded_cell(samples[k], scale) : (samples[k] - scale.origin) >> scale.bits;
    if (cell < scale.cells) ++hits[cell];
  }
}

// Whether no cell that needs sorting would hold up the other workers.
CLS_INLINE bool cls_is_balanced(const ushort* hits, cls_scale scale, long workers) {
  int most_hits = 0;
  CLS_LOOP_HINT(interleave_count(1) unroll(disable))
  for (int cell = 0; cell < scale.cells; ++cell) most_hits = max(most_hits, cls_is_exact(cell, scale) ? 0 : hits[cell]);
  return most_hits * 2 * max(workers, 4L) <= scale.cells;
}

// Finds the origin by cutting up the fullest of the even cells, again and again.
CLS_INLINE cls_scale cls_graded_scale(ushort* hits, const cls_key* samples, cls_scale scale) {
  const int cell_bits = 31 - clz((int)scale.cells);
  while (true) {
    int fullest = 0;
    CLS_PLAIN_LOOP
    for (int cell = 0; cell < scale.cells; ++cell) fullest = hits[cell] > hits[fullest] ? cell : fullest;
    scale.origin += (ulong)fullest << scale.bits;
    if (scale.bits == 0) break;
    scale.bits = max(scale.bits - cell_bits, 0);
    cls_count_hits(hits, samples, scale);
  }
  return (cls_scale){scale.origin, cell_bits - (31 - clz(CLS_KEY_BITS)), scale.cells, true};
}

// The host has made room for that many `cells`, a power of two.
CLS_INLINE void cls_make_plan(global cls_plan* plan, int cells, long workers, CLS_PARAMS) {
  while (cells > 2 && cells > cls_n / CLS_KEYS_IN_CELL) cells /= 2;
  cls_key samples[CLS_MOST_CELLS];
  ushort hits[CLS_MOST_CELLS];
  cls_scale scale = cls_take_samples(samples, cells, CLS_ARGS);
  cls_count_hits(hits, samples, scale);
  if (!cls_is_balanced(hits, scale, workers) && cells >= 4 * CLS_KEY_BITS) {  // Fewer could not span all orders.
    scale = cls_graded_scale(hits, samples, scale);
    cls_count_hits(hits, samples, scale);
  }
  const int buckets = clamp(cls_n / CLS_ITEMS, min(4 * workers, (long)CLS_BINS), (long)CLS_BINS);
  CLS_PLAIN_LOOP
  for (int cell = 0, before = 0; cell < cells; before += hits[cell++]) {
    // By its middle, so that a heavy cell has a bucket to itself.
    plan->bucket_of[cell] = min((before + hits[cell] / 2) * buckets / cells, buckets - 1);
  }
  plan->scale = scale;
  plan->splits = cls_is_balanced(hits, scale, workers);
  plan->ticket = 0;
}
