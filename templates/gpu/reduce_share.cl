// Reduction on a GPU. The groups take tiles of CLS_GROUP_SIZE (a power of two) by CLS_ITEMS runs in turn, and each
// leaves one partial. The assignment is fixed, so the bits repeat. A run is one index, unless the elements are narrow;
// cls_runs_fit then says whether `gpu/run.cl` may load them.
cls_value cls_neutral(CLS_PARAMS);
cls_value cls_map(long i, CLS_PARAMS);
cls_value cls_combine(cls_value a, cls_value b, CLS_PARAMS);

#define CLS_TILE (CLS_GROUP_SIZE * CLS_ITEMS * CLS_RUN)

// A total that `is_begun` is more than the neutral. A float's neutral is seldom exact, as 0 + -0 is 0, so with
// CLS_ROUNDS it is never an operand. Other types are spared the test.
CLS_INLINE cls_value cls_accumulate(bool is_begun, cls_value total, cls_value value, CLS_PARAMS) {
  return !CLS_ROUNDS || is_begun ? cls_combine(total, value, CLS_ARGS) : value;
}

// How many of a group's work-items get one of `count` values. They are the first ones.
CLS_INLINE int cls_live_lanes(long count) { return min(count, (long)CLS_GROUP_SIZE); }

// Work-item 0 gets the total of the first `live` work-items'. Each round folds eight values into one.
CLS_INLINE cls_value cls_fold_group(cls_value total, int live, local cls_value* totals, CLS_PARAMS) {
  const int lane = get_local_id(0);
  for (int count = CLS_GROUP_SIZE; count > 1; count /= 8) {
    const int folders = max(count / 8, 1);
    if (lane < count && lane >= folders) totals[lane] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < folders) {
      for (int k = 1; k < count / folders; ++k) {
        const cls_value other = totals[lane + k * folders];
        if (!CLS_ROUNDS || lane + k * folders < live) total = cls_combine(total, other, CLS_ARGS);
      }
    }
  }
  return total;
}

#if CLS_RUN > 1
// The same either way, so that the bits do not depend on where an array starts.
CLS_INLINE cls_value cls_reduce_run(long first, bool is_held, CLS_PARAMS) {
  cls_run held, *run = &held;
  if (is_held) cls_load_run(run, first, CLS_ARGS);
  cls_value total;
#pragma unroll
  for (int k = 0; k < CLS_RUN; ++k) {
    const cls_value value = is_held ? cls_map_held(CLS_HELD_ARGS) : cls_map(first + k, CLS_ARGS);
    total = k == 0 ? value : cls_combine(total, value, CLS_ARGS);
  }
  return total;
}
#else
CLS_INLINE cls_value cls_reduce_run(long first, bool is_held, CLS_PARAMS) { return cls_map(first, CLS_ARGS); }
CLS_INLINE bool cls_is_aligned(long first, CLS_PARAMS) { return false; }
#endif

// A work-item's part of a whole tile. It is folded apart from the running total, so that a float sum stalls later.
CLS_INLINE cls_value cls_reduce_column(long first, bool is_held, CLS_PARAMS) {
  cls_value values[CLS_ITEMS];
#pragma unroll
  for (int row = 0; row < CLS_ITEMS; ++row)
    values[row] = cls_reduce_run(first + row * CLS_GROUP_SIZE * CLS_RUN, is_held, CLS_ARGS);
#pragma unroll
  for (int row = 1; row < CLS_ITEMS; ++row) values[0] = cls_combine(values[0], values[row], CLS_ARGS);
  return values[0];
}

// This work-item's part of a share, which is one of `shares`.
CLS_INLINE cls_value cls_reduce_share(long share, long shares, long start, long stride, CLS_PARAMS) {
  const long lane = get_local_id(0), sweep = shares * CLS_TILE;
  const bool are_held = cls_runs_fit && cls_is_aligned(start, CLS_ARGS);
  cls_value total = cls_neutral(CLS_ARGS);
  bool is_begun = false;
  long base = share * CLS_TILE;
  for (; stride == 1 && base + CLS_TILE <= cls_n; base += sweep) {
    const long first = start + base + lane * CLS_RUN;
    const cls_value column =
        are_held ? cls_reduce_column(first, true, CLS_ARGS) : cls_reduce_column(first, false, CLS_ARGS);
    total = cls_accumulate(is_begun, total, column, CLS_ARGS);
    is_begun = true;
  }
  for (; base < cls_n; base += sweep) {
    const int rows = ((int)min(cls_n - base, (long)CLS_TILE) + CLS_GROUP_SIZE - 1 - (int)lane) / CLS_GROUP_SIZE;
#pragma unroll 4
    for (int row = 0; row < rows; ++row) {
      const cls_value value = cls_map(start + (base + lane + row * CLS_GROUP_SIZE) * stride, CLS_ARGS);
      total = cls_accumulate(is_begun, total, value, CLS_ARGS);
      is_begun = true;
    }
  }
  return total;
}
