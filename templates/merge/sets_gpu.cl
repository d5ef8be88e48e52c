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

// The rows that begin within `span` keys, if each of `pairs` has two.
CLS_INLINE cls_rows cls_rows_within(int span, cls_rows pairs) {
  int rows = 0;
#pragma unroll
  for (int step = 4 * sizeof(cls_rows); step > 0; step /= 2) {
    const int last = rows + step - 1;
    rows += last + (int)popcount(pairs & (CLS_ROW(last) - 1)) < span ? step : 0;
  }
  return CLS_ROW(rows) - 1;
}

// Takes a key or a pair for each row, and returns the rows that are kept.
CLS_INLINE cls_rows cls_sift_rows(cls_key* rows, cls_local_sides keys, CLS_PARAMS) {
  const int end = keys.a_count + keys.b_count, own = min((int)get_local_id(0) * CLS_ITEMS, end);
  const cls_local_paired cut = cls_local_paired_cut(keys, own, cls_local_cut(keys, own, CLS_ARGS), CLS_ARGS);
  int a = cut.a, b = keys.a_count + cut.b;  // Slots.
  cls_key a_key = keys.a[a], b_key = keys.a[b];
  cls_rows of_a = 0, of_b = 0;
  CLS_FOR_ROWS(row) {
    const bool only_a = b >= end || (a < keys.a_count && cls_less(a_key, b_key, CLS_ARGS));
    const bool only_b = !only_a && (a >= keys.a_count || cls_less(b_key, a_key, CLS_ARGS));
    rows[row] = only_b ? b_key : a_key;
    if (!only_b) of_a |= CLS_ROW(row), a_key = keys.a[++a];
    if (!only_a) of_b |= CLS_ROW(row), b_key = keys.a[++b];
  }
  const cls_rows kept = (cls_cases >> CLS_IN_BOTH & 1 ? of_a & of_b : 0) |
                        (cls_cases >> CLS_ONLY_IN_A & 1 ? ~of_b : 0) | (cls_cases >> CLS_ONLY_IN_B & 1 ? ~of_a : 0);
  return kept & cls_rows_within(min(own + CLS_ITEMS, end) - cut.a - cut.b, of_a & of_b);
}

// Leaves the kept keys in the first slots, once a barrier has passed, and returns how many they are.
CLS_INLINE int cls_sift_tile(local cls_sieve* sieve, cls_runs part, CLS_PARAMS) {
  const cls_local_sides keys = cls_stage(sieve->keys, part.keys);
  if (get_local_id(0) == 0 && cls_length(part) > CLS_TILE)
    sieve->keys[CLS_TILE] = *(keys.b_count > 0 ? part.keys.b + keys.b_count - 1 : part.keys.a + CLS_TILE);
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_key rows[CLS_ITEMS];
  const cls_rows kept = cls_sift_rows(rows, keys, CLS_ARGS);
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
