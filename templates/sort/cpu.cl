// Radix sort on a CPU. One pass splits the keys into buckets of about CLS_ITEMS, and each bucket is then sorted in
// cache. A sample of the keys sets the buckets' bounds. If it shows that one bucket would hold up the other workers,
// every digit gets a pass instead, from the lowest. The host launches for both ways, and what is not needed returns.
#include "sort/cpu_bucket.cl"
#include "sort/cpu_lines.cl"

#define CLS_MOST_CELLS 16384

// Whether the host would have made all keys one bucket, had it known the count.
#define CLS_NEEDS_NO_PLAN (CLS_IS_COUNTED && cls_n <= CLS_MOST_IN_ONE_BUCKET)

// The range of the sample is cut into cells of equal width, and neighbouring cells make up a bucket.
typedef struct {
  ulong least;
  uint shift, last_cell;
  uint splits;  // Whether to split into buckets.
  uint ticket;
  ushort bucket_of[CLS_MOST_CELLS];  // The host allocates only those in use.
} cls_plan;

// What a worker finds in its share.
typedef struct {
  ulong varying;  // In the first pass: the bits in which some key differs from the first.
  cls_count counts[CLS_BINS];
} cls_tally;

CLS_INLINE cls_key cls_sample(long which, long stride, CLS_PARAMS) {
  const long within = mul_hi((ulong)which * 0x9e3779b97f4a7c15UL, (ulong)stride);  // Keys often have a period.
  return cls_order(cls_first_keys(CLS_ARGS)[which * stride + within], CLS_ARGS);
}

// Takes one sample for each cell. The host has made room for that many `cells`, a power of two.
CLS_KERNEL(1) void CLS_NAME(plan)(global cls_plan* plan, long cells, long workers, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (CLS_NEEDS_NO_PLAN) return;
  while (cells > 1 && cells > cls_n / CLS_KEYS_IN_CELL) cells /= 2;
  const long stride = cls_n / cells;
  cls_key least = (cls_key)-1, most = 0;
  for (int k = 0; k < cells; ++k) {
    least = min(least, cls_sample(k, stride, CLS_ARGS));
    most = max(most, cls_sample(k, stride, CLS_ARGS));
  }
  int shift = 0;
  while ((ulong)(most - least) >> shift >= (ulong)cells) ++shift;
  ushort hits[CLS_MOST_CELLS];
  for (int cell = 0; cell < cells; ++cell) hits[cell] = 0;
  for (int k = 0; k < cells; ++k) ++hits[(cls_key)(cls_sample(k, stride, CLS_ARGS) - least) >> shift];

  const int buckets = clamp(cls_n / CLS_ITEMS, min(4 * workers, (long)CLS_BINS), (long)CLS_BINS);
  int before = 0, most_hits = 0;
  for (int cell = 0; cell < cells; before += hits[cell++]) {
    // By its middle, so that a heavy cell has a bucket to itself.
    plan->bucket_of[cell] = min((before + hits[cell] / 2) * buckets / (int)cells, buckets - 1);
    most_hits = max(most_hits, (int)hits[cell]);
  }
  plan->least = least;
  plan->shift = shift;
  plan->last_cell = cells - 1;
  plan->splits = shift == 0 || most_hits * 2 * max(workers, 4L) <= cells;  // A cell of one value needs no sorting.
  plan->ticket = 0;
}

// Valid once the first pass has been counted.
CLS_INLINE ulong cls_needed_passes(global const cls_plan* plan, global const cls_tally* tallies, CLS_PARAMS) {
  if (plan->splits) return 1;
  ulong varying = 0, passes = 0;
  for (size_t worker = 0; worker < get_global_size(0); ++worker) varying |= tallies[worker].varying;
  for (int pass = 0; varying != 0; ++pass, varying >>= CLS_DIGIT_BITS)
    passes |= (ulong)(varying % CLS_BINS != 0) << pass;
  return max(passes, 1UL);
}

CLS_INLINE void cls_find_bins(uint* bins, global const cls_key* keys, int count, global const cls_plan* plan, int pass,
                              CLS_PARAMS) {
  if (plan->splits) {
    const cls_key least = plan->least, last_cell = min((ulong)plan->last_cell, (ulong)(cls_key)-1);
    const int shift = plan->shift;
    for (int k = 0; k < count; ++k) {
      bins[k] = min((cls_key)((cls_key)(max(cls_order(keys[k], CLS_ARGS), least) - least) >> shift), last_cell);
    }
    CLS_LOOP_HINT(vectorize(disable) unroll_count(8))
    for (int k = 0; k < count; ++k) bins[k] = plan->bucket_of[bins[k]];
  } else {
    cls_find_digits(bins, keys, count, pass, CLS_ARGS);
  }
}

CLS_KERNEL(1)
void CLS_NAME(count)(global const cls_plan* plan, global cls_tally* tallies, long pass, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (CLS_NEEDS_NO_PLAN) return;
  const ulong passes = pass == 0 ? 1 : cls_needed_passes(plan, tallies, CLS_ARGS);
  if (!(passes >> pass & 1)) return;
  global const cls_key* keys = cls_route_of(pass, passes, CLS_ARGS).keys_from;
  const long worker = get_global_id(0), end = cls_even_share(cls_n, worker + 1, get_global_size(0));
  const cls_key first = cls_order(keys[0], CLS_ARGS);
  cls_key varying = 0;
  cls_count counts[2][CLS_BINS] = {{0}};
  for (long base = cls_even_share(cls_n, worker, get_global_size(0)); base < end; base += CLS_KEYS_AT_ONCE) {
    const int count = min(end - base, (long)CLS_KEYS_AT_ONCE);
    uint bins[CLS_KEYS_AT_ONCE];
    cls_find_bins(bins, keys + base, count, plan, pass, CLS_ARGS);
    cls_count_bins(counts, bins, count);
    if (pass > 0 || plan->splits) continue;
    for (int k = 0; k < count; ++k) varying |= cls_order(keys[base + k], CLS_ARGS) ^ first;
  }
  if (pass == 0) tallies[worker].varying = varying;
  for (int bin = 0; bin < CLS_BINS; ++bin) tallies[worker].counts[bin] = counts[0][bin] + counts[1][bin];
}

// Where each bin's keys from the share of `worker` begin.
CLS_INLINE void cls_find_starts(cls_count* starts, global const cls_tally* tallies, size_t worker) {
  cls_count position = 0;
  for (int bin = 0; bin < CLS_BINS; ++bin) {
    for (size_t other = 0; other < get_global_size(0); ++other) {
      if (other == worker) starts[bin] = position;
      position += tallies[other].counts[bin];
    }
  }
}

CLS_KERNEL(1)
void CLS_NAME(move)(global const cls_plan* plan, global const cls_tally* tallies, long pass, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (CLS_NEEDS_NO_PLAN) return;
  const ulong passes = cls_needed_passes(plan, tallies, CLS_ARGS);
  if (!(passes >> pass & 1)) return;
  const cls_route route = cls_route_of(pass, passes, CLS_ARGS);
  const long worker = get_global_id(0), end = cls_even_share(cls_n, worker + 1, get_global_size(0));
  cls_line lines[CLS_BINS];
  cls_count starts[CLS_BINS], next[CLS_BINS];
  cls_find_starts(starts, tallies, worker);
  for (int bin = 0; bin < CLS_BINS; ++bin) next[bin] = starts[bin];

  for (long base = cls_even_share(cls_n, worker, get_global_size(0)); base < end; base += CLS_KEYS_AT_ONCE) {
    const int count = min(end - base, (long)CLS_KEYS_AT_ONCE);
    uint bins[CLS_KEYS_AT_ONCE];
    cls_find_bins(bins, route.keys_from + base, count, plan, pass, CLS_ARGS);
    cls_add_to_lines(lines, starts, next, bins, base, count, route);
  }
  cls_flush_lines(lines, starts, next, route);
}

// With no plan, all keys are one bucket, and this is the only launch.
CLS_KERNEL(1)
void CLS_NAME(buckets)(global cls_plan* plan, global const cls_tally* tallies, long has_plan, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (CLS_NEEDS_NO_PLAN) has_plan = false;
  if (has_plan ? !plan->splits : get_global_id(0) > 0) return;
  cls_count starts[CLS_BINS + 1];
  if (has_plan) {
    cls_find_starts(starts, tallies, 0);
  } else {
    const cls_route route = cls_route_of(0, 1, CLS_ARGS);
    for (long i = 0; i < cls_n; ++i) route.keys_to[i] = route.keys_from[i];
    for (long i = 0; CLS_HAS_PAYLOAD && i < cls_n; ++i) route.payloads_to[i] = cls_payload_at(route.payloads_from, i);
    starts[CLS_BINS - 1] = 0;
  }
  starts[CLS_BINS] = cls_n;

  // The spare beside a bucket is its worker's alone. It keeps to that of its largest so far, which stays in cache.
  long spare_begin = 0, spare_size = 0;
  for (int bucket = has_plan ? atomic_inc(&plan->ticket) : CLS_BINS - 1; bucket < CLS_BINS;
       bucket = has_plan ? atomic_inc(&plan->ticket) : CLS_BINS) {
    const long begin = starts[bucket], size = starts[bucket + 1] - begin;
    if (size > spare_size) {
      spare_begin = begin;
      spare_size = size;
    }
    cls_sort_bucket(cls_items_at(cls_key_output, cls_payload_output, begin),
                    cls_items_at(cls_key_spare, cls_payload_spare, spare_begin), size, CLS_ARGS);
  }
}
