// Runs on a CPU, in a second launch over the sieve's shares. Each worker leaves the total of its last run as far as its
// share goes, and that of its *head*: the values before its first start. A third launch joins those.
#include "runs/common.cl"

CLS_INLINE void cls_write_starts(long first, ulong starts, long run, CLS_PARAMS) {
  const int count = popcount(starts);
#pragma unroll 4
  for (int k = 0; k < count; ++k, starts &= starts - 1) {
    const long i = first + cls_lowest_bit(starts);
    cls_kept[run + k] = cls_element_at(i, CLS_ARGS);
#if !CLS_REDUCES
    cls_ends[run + k] = i;
#endif
  }
}

#if CLS_REDUCES
#define CLS_FEW_STARTS 3

// Folds four values apart from the total, so that an addition seldom waits for the one before.
CLS_INLINE cls_value cls_extend_run(cls_value total, global const cls_value* values, int begin, int end, CLS_PARAMS) {
  int k = begin;
  CLS_LOOP_HINT(unroll(disable) vectorize(disable))
  for (; k + 4 <= end; k += 4) {
    const cls_value left = cls_combine(values[k], values[k + 1], CLS_ARGS);
    const cls_value right = cls_combine(values[k + 2], values[k + 3], CLS_ARGS);
    total = cls_combine(total, cls_combine(left, right, CLS_ARGS), CLS_ARGS);
  }
  CLS_LOOP_HINT(unroll(disable) vectorize(disable))
  for (; k < end; ++k) total = cls_combine(total, values[k], CLS_ARGS);
  return total;
}

// Without AVX-512, a choice between two floats would be a branch; one between vectors is not.
CLS_INLINE cls_value cls_extend_or_restart(cls_value total, cls_value value, bool restarts, CLS_PARAMS) {
  if (!cls_rounds || sizeof(cls_value) > sizeof(float4)) return restarts ? value : cls_combine(total, value, CLS_ARGS);
  union {
    float4 bits;
    cls_value value;
  } extended = {(float4)0}, restarted = {(float4)0};
  extended.value = cls_combine(total, value, CLS_ARGS);
  restarted.value = value;
  extended.bits = select(extended.bits, restarted.bits, (int4)(-(int)restarts));
  return extended.value;
}

// Carries the total across the values from `begin` to `end`, and leaves in `ended` the one before each start. With many
// starts it has no branch to mispredict.
CLS_INLINE cls_value cls_fold_word(cls_value total, global const cls_value* values, int begin, int end, ulong starts,
                                   cls_value* ended, CLS_PARAMS) {
  if (popcount(starts) <= CLS_FEW_STARTS) {
    for (; starts != 0; starts &= starts - 1) {
      const int start = cls_lowest_bit(starts);
      ended[start] = cls_extend_run(total, values, begin, start, CLS_ARGS);
      total = values[start];
      begin = start + 1;
    }
    return cls_extend_run(total, values, begin, end, CLS_ARGS);
  }
#pragma unroll 4
  for (int k = begin; k < end; ++k) {
    ended[k] = total;
    total = cls_extend_or_restart(total, values[k], starts >> k & 1, CLS_ARGS);
  }
  return total;
}
#endif

CLS_KERNEL(1)
void CLS_NAME(move)(global const ulong* masks, global const cls_count* counts, global CLS_END* heads,
                    CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  if (cls_is_spare(cls_workers(CLS_ARGS))) return;
  const long worker = get_global_id(0), begin = cls_first_word(worker, CLS_ARGS),
             end = cls_first_word(worker + 1, CLS_ARGS);
  long run = 0;
  for (long earlier = 0; earlier < worker; ++earlier) run += counts[earlier];
#if CLS_REDUCES
  cls_value total = begin < end ? CLS_VALUES[begin * 64] : cls_neutral(CLS_ARGS);
  const long first_run = run;
#endif
  for (long word = begin; word < end; ++word) {
    const long first = word * 64;
    ulong starts = masks[word];
    if (starts != 0) cls_fetch_ahead(CLS_INPUT + first, sizeof(cls_element));
    cls_write_starts(first, starts, run, CLS_ARGS);
#if CLS_REDUCES
    cls_value ended[64];
    const int taken = word == begin;  // The share's first value is in the total.
    if (taken && (starts & 1)) ++run, --starts;
    cls_fetch_ahead(CLS_VALUES + first, sizeof(cls_value));
    total = cls_fold_word(total, CLS_VALUES + first, taken, min(cls_n - first, 64L), starts, ended, CLS_ARGS);
    if (starts != 0 && run == first_run) heads[worker] = ended[cls_lowest_bit(starts)], ++run, starts &= starts - 1;
    for (int left = popcount(starts); left > 0; --left, starts &= starts - 1)
      cls_ends[run++ - 1] = ended[cls_lowest_bit(starts)];
#else
    run += popcount(starts);
#endif
  }
#if CLS_REDUCES
  if (begin < end) *(run == first_run ? heads + worker : cls_ends + run - 1) = total;
#endif
  if (worker + 1 == cls_workers(CLS_ARGS)) cls_finish_runs(run, CLS_ARGS);
}

#if CLS_REDUCES
CLS_KERNEL(1)
void CLS_NAME(join)(global const ulong* masks, global const cls_count* counts, global const cls_value* heads,
                    long workers, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  workers = min(workers, cls_divide_up(cls_n, CLS_ITEMS));
  long runs = 0;
  for (long worker = 1; worker < workers; ++worker) {
    runs += counts[worker - 1];
    if (masks[cls_even_share((cls_n + 63) / 64, worker, workers)] & 1) continue;
    cls_ends[runs - 1] = cls_combine(cls_ends[runs - 1], heads[worker], CLS_ARGS);
  }
}
#endif
