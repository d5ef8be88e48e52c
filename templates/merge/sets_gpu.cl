// A work-group's set operation on a part of two runs, in local memory.
#include "block/store.cl"
#include "merge/sets.cl"
#include "merge/staging.cl"
#define CLS_PREFIX cls_local
#include "merge/paired_cut.cl"
#undef CLS_PREFIX
#define CLS_PREFIX cls_count
#include "block/scan.cl"
#undef CLS_PREFIX

typedef struct {
  cls_key keys[CLS_SLOTS];
  cls_count_group_storage partials;
} cls_sieve;

// Takes a key or a pair for each row, and returns the rows that are kept.
CLS_INLINE uint cls_sift_rows(cls_key* rows, cls_local_sides keys, CLS_PARAMS) {
  const int own = get_local_id(0) * CLS_ITEMS, end = min(own + CLS_ITEMS, keys.a_count + keys.b_count);
  const cls_local_paired cut = cls_local_paired_cut(keys, min(own, end), CLS_ARGS);
  int a = cut.a, b = cut.b;
  cls_key a_key = keys.a[a], b_key = keys.b[b];
  uint kept = 0;
  CLS_FOR_ROWS(row) {
    const bool has_a = a < keys.a_count, has_b = b < keys.b_count;
    const bool only_a = !has_b || (has_a && cls_less(a_key, b_key, CLS_ARGS));
    const bool only_b = !only_a && (!has_a || cls_less(b_key, a_key, CLS_ARGS));
    const uint its_case = only_a ? 1 << CLS_ONLY_IN_A : only_b ? 1 << CLS_ONLY_IN_B : 1 << CLS_IN_BOTH;
    rows[row] = only_b ? b_key : a_key;
    if (a + b < end && ((uint)cls_cases & its_case)) kept |= 1u << row;
    if (!only_b) a_key = keys.a[++a];
    if (!only_a) b_key = keys.b[++b];
  }
  return kept;
}

// Leaves the kept keys in the first slots, once a barrier has passed, and returns how many they are.
CLS_INLINE int cls_sift_tile(local cls_sieve* sieve, cls_runs part, CLS_PARAMS) {
  const cls_local_sides keys = cls_stage(sieve->keys, part.keys);
  if (get_local_id(0) == 0 && cls_length(part) > CLS_TILE)
    sieve->keys[CLS_TILE] = *(keys.b_count > 0 ? part.keys.b + keys.b_count - 1 : part.keys.a + CLS_TILE);
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_key rows[CLS_ITEMS];
  const uint kept = cls_sift_rows(rows, keys, CLS_ARGS);
  int slot = cls_count_scan_group(sieve->partials, popcount(kept), CLS_ARGS);
  CLS_FOR_ROWS(row) {
    if (kept >> row & 1) sieve->keys[slot++] = rows[row];
  }
  return cls_count_group_total(sieve->partials, CLS_ARGS);
}

CLS_INLINE long cls_sift_part(local cls_sieve* sieve, cls_runs part, global cls_key* to, CLS_PARAMS) {
  const int kept = cls_sift_tile(sieve, part, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_STORE(to, sieve->keys, kept);
  return kept;
}
