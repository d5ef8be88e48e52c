// Reduction on a GPU. The groups take tiles in turn, and each leaves one partial. The assignment is fixed, so the bits
// repeat. A slot is one index, or with narrow elements CLS_VECTOR of them; cls_vectors_fit then says whether those may
// be loaded at once.
#include "block/load.cl"
#include "reduction/common.cl"
#define CLS_PREFIX cls
#include "block/reduce.cl"
#undef CLS_PREFIX

#define CLS_TILE_INDICES (CLS_TILE * CLS_VECTOR)

// The most shares that are worth a group.
CLS_INLINE long cls_most_shares(CLS_PARAMS) { return max(cls_divide_up(cls_n, CLS_TILE_INDICES), 1L); }

// A total that `is_begun` is more than the neutral, which for floats is never an operand.
CLS_INLINE cls_value cls_accumulate(bool is_begun, cls_value total, cls_value value, CLS_PARAMS) {
  return !cls_rounds || is_begun ? cls_reduce(total, value, CLS_ARGS) : value;
}

// How many of a group's work-items get one of `count` values. They are the first ones.
CLS_INLINE int cls_live(long count) { return min(count, (long)CLS_GROUP_SIZE); }

#if CLS_VECTOR > 1
// The same either way, so that the bits do not depend on where an array starts.
CLS_INLINE cls_value cls_reduce_slot(long first, bool loads_vectors, CLS_PARAMS) {
  cls_vectors vectors;
  if (loads_vectors) cls_load_vectors(&vectors, first, CLS_ARGS);
  cls_value total;
#pragma unroll
  for (int k = 0; k < CLS_VECTOR; ++k) {
    const cls_value value = loads_vectors ? cls_map_to_vectors(&vectors, k, CLS_ARGS) : cls_map(first + k, CLS_ARGS);
    total = k == 0 ? value : cls_reduce(total, value, CLS_ARGS);
  }
  return total;
}
#else
CLS_INLINE cls_value cls_reduce_slot(long first, bool loads_vectors, CLS_PARAMS) { return cls_map(first, CLS_ARGS); }
CLS_INLINE bool cls_is_aligned(long first, CLS_PARAMS) { return false; }
#endif

// A work-item's part of a whole tile. It is folded apart from the running total, so that a float sum stalls later.
CLS_INLINE cls_value cls_reduce_column(long first, bool loads_vectors, CLS_PARAMS) {
  cls_value values[CLS_ITEMS];
  CLS_LOAD(values, CLS_GROUP_SIZE * CLS_VECTOR, cls_reduce_slot(first + ahead, loads_vectors, CLS_ARGS))
#pragma unroll
  for (int row = 1; row < CLS_ITEMS; ++row) values[0] = cls_reduce(values[0], values[row], CLS_ARGS);
  return values[0];
}

// This work-item's part of a share, which is one of `shares`.
CLS_INLINE cls_value cls_reduce_share(long share, long shares, long start, long stride, CLS_PARAMS) {
  const long id = get_local_id(0), sweep = shares * CLS_TILE_INDICES;
  const bool loads_vectors = cls_vectors_fit && cls_is_aligned(start, CLS_ARGS);
  cls_value total = cls_neutral(CLS_ARGS);
  bool is_begun = false;
  long base = share * CLS_TILE_INDICES;
  for (; stride == 1 && base + CLS_TILE_INDICES <= cls_n; base += sweep) {
    const long first = start + base + id * CLS_VECTOR;
    const cls_value column =
        loads_vectors ? cls_reduce_column(first, true, CLS_ARGS) : cls_reduce_column(first, false, CLS_ARGS);
    total = cls_accumulate(is_begun, total, column, CLS_ARGS);
    is_begun = true;
  }
  for (; base < cls_n; base += sweep) {
    const int rows = ((int)min(cls_n - base, (long)CLS_TILE_INDICES) + CLS_GROUP_SIZE - 1 - (int)id) / CLS_GROUP_SIZE;
#pragma unroll 4
    for (int row = 0; row < rows; ++row) {
      const cls_value value = cls_map(start + (base + id + row * CLS_GROUP_SIZE) * stride, CLS_ARGS);
      total = cls_accumulate(is_begun, total, value, CLS_ARGS);
      is_begun = true;
    }
  }
  return total;
}
