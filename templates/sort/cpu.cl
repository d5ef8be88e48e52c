// Radix sort on a CPU. One pass splits the keys into buckets, and each bucket is then sorted in cache. If the plan
// shows that one bucket would hold up the other workers, every digit gets a pass instead, from the lowest. Keys that
// are in order already are only copied. The host launches for all three ways, and what is not needed returns.
#include "sort/cpu_bucket.cl"
#include "sort/cpu_lines.cl"
#include "sort/cpu_plan.cl"

// Whether the host would have made all keys one bucket, had it known the count.
#define CLS_NEEDS_NO_PLAN (CLS_IS_COUNTED && cls_n <= CLS_MOST_IN_ONE_BUCKET)

// What a worker finds in its share.
typedef struct {
  ulong is_in_order;  // If so, it has been copied to the output.
  ulong varying;      // In the first pass: the bits in which some key differs from the first.
  cls_count counts[CLS_BINS];
} cls_tally;

// At a batch, so that a copy writes whole cache lines.
CLS_INLINE long cls_share_begin(long worker, CLS_PARAMS) {
  const long batches = cls_divide_up(cls_n, CLS_KEYS_AT_ONCE);
  return min(cls_even_share(batches, worker, get_global_size(0)) * CLS_KEYS_AT_ONCE, cls_n);
}

CLS_INLINE void cls_copy_batch(global void* to, global const void* from, int bytes) {
  int done = 0;
  if ((size_t)to % 64 == 0 && (size_t)from % 4 == 0) {
    CLS_LOOP_HINT(unroll(disable))
    for (; done + 64 <= bytes; done += 64)
      CLS_STORE_LINE(vload16(done / 64, (global const uint*)from), (global uint16*)to + done / 64);
  }
  CLS_PLAIN_LOOP
  for (; done < bytes; ++done) ((global uchar*)to)[done] = ((global const uchar*)from)[done];
}

// Gives up at the first key that goes before its predecessor, which unsorted keys soon have.
CLS_INLINE bool cls_copy_if_in_order(long begin, long end, CLS_PARAMS) {
  const cls_route route = cls_route_of(0, 1, CLS_ARGS);
  for (long base = begin; base < end; base += CLS_KEYS_AT_ONCE) {
    const long stop = min(base + CLS_KEYS_AT_ONCE, end);
    cls_fetch_keys(route.keys_from + base);
    cls_key falls = 0;
    for (long i = max(base, 1L); i < stop; ++i)
      falls |= cls_order(route.keys_from[i], CLS_ARGS) < cls_order(route.keys_from[i - 1], CLS_ARGS);
    if (falls) return false;
    cls_copy_batch(route.keys_to + base, route.keys_from + base, (stop - base) * sizeof(cls_key));
    if (!CLS_HAS_PAYLOAD) continue;
    if (route.payloads_from) {
      cls_copy_batch(route.payloads_to + base, route.payloads_from + base, (stop - base) * sizeof(cls_payload));
    } else {
      CLS_LOOP_HINT(interleave_count(1) unroll(disable))
      for (long i = base; i < stop; ++i) route.payloads_to[i] = cls_index_payload(i);
    }
  }
  return true;
}

CLS_INLINE bool cls_are_in_order(global const cls_tally* tallies) {
  bool all = true;
  CLS_PLAIN_LOOP
  for (size_t worker = 0; worker < get_global_size(0); ++worker) all &= tallies[worker].is_in_order;
  return all;
}

CLS_KERNEL(1) void CLS_NAME(plan)(global cls_plan* plan, global cls_tally* tallies, long cells, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (CLS_NEEDS_NO_PLAN) return;
  const long worker = get_global_id(0);
  if (worker == 0) cls_make_plan(plan, cells, get_global_size(0), CLS_ARGS);
  tallies[worker].is_in_order =
      cls_copy_if_in_order(cls_share_begin(worker, CLS_ARGS), cls_share_begin(worker + 1, CLS_ARGS), CLS_ARGS);
}

// Valid once the first pass has been counted.
CLS_INLINE ulong cls_needed_passes(global const cls_plan* plan, global const cls_tally* tallies, CLS_PARAMS) {
  if (plan->splits) return 1;
  ulong varying = 0, passes = 0;
  CLS_PLAIN_LOOP
  for (size_t worker = 0; worker < get_global_size(0); ++worker) varying |= tallies[worker].varying;
  for (int pass = 0; varying != 0; ++pass, varying >>= CLS_DIGIT_BITS)
    passes |= (ulong)(varying % CLS_BINS != 0) << pass;
  return max(passes, 1UL);
}

CLS_INLINE void cls_find_bins(uint* bins, global const cls_key* keys, int count, global const cls_plan* plan, int pass,
                              CLS_PARAMS) {
  cls_fetch_keys(keys);
  if (plan->splits) {
    cls_find_buckets(bins, keys, count, plan, CLS_ARGS);
  } else {
    cls_find_digits(bins, keys, count, pass, CLS_ARGS);
  }
}

CLS_KERNEL(1)
void CLS_NAME(count)(global const cls_plan* plan, global cls_tally* tallies, long pass, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (CLS_NEEDS_NO_PLAN || cls_are_in_order(tallies)) return;
  const ulong passes = pass == 0 ? 1 : cls_needed_passes(plan, tallies, CLS_ARGS);
  if (!(passes >> pass & 1)) return;
  global const cls_key* keys = cls_route_of(pass, passes, CLS_ARGS).keys_from;
  const long worker = get_global_id(0), end = cls_share_begin(worker + 1, CLS_ARGS);
  const cls_key first = cls_order(keys[0], CLS_ARGS);
  cls_key varying = 0;
  cls_count counts[2][CLS_BINS] = {{0}};
  for (long base = cls_share_begin(worker, CLS_ARGS); base < end; base += CLS_KEYS_AT_ONCE) {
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
    CLS_PLAIN_LOOP
    for (size_t other = 0; other < get_global_size(0); ++other) {
      if (other == worker) starts[bin] = position;
      position += tallies[other].counts[bin];
    }
  }
}

CLS_KERNEL(1)
void CLS_NAME(move)(global const cls_plan* plan, global const cls_tally* tallies, long pass, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (CLS_NEEDS_NO_PLAN || cls_are_in_order(tallies)) return;
  const ulong passes = cls_needed_passes(plan, tallies, CLS_ARGS);
  if (!(passes >> pass & 1)) return;
  const cls_route route = cls_route_of(pass, passes, CLS_ARGS);
  const long worker = get_global_id(0), end = cls_share_begin(worker + 1, CLS_ARGS);
  cls_line lines[CLS_BINS];
  cls_count starts[CLS_BINS], next[CLS_BINS];
  cls_find_starts(starts, tallies, worker);
  for (int bin = 0; bin < CLS_BINS; ++bin) next[bin] = starts[bin];

  for (long base = cls_share_begin(worker, CLS_ARGS); base < end; base += CLS_KEYS_AT_ONCE) {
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
  if (has_plan ? !plan->splits || cls_are_in_order(tallies) : get_global_id(0) > 0) return;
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
