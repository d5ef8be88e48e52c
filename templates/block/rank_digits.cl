// Ranks a tile's keys stably by a digit of CLS_DIGIT_BITS, which picks one of CLS_BINS. A sub-group holds consecutive
// keys, a row at a time. Work-item `bin` looks after that bin, so CLS_BINS is at most CLS_GROUP_SIZE. Local memory: a
// word for each bin and sub-group, and a scan of counts. Barriers: two in each function, besides those of
// cls_count_in_sub_group for each row, and of the scan.
#include "block/count.cl"
#include "block/tile.cl"
#define CLS_PREFIX cls_count
#include "block/scan.cl"
#undef CLS_PREFIX

#define CLS_SUB_GROUPS (CLS_GROUP_SIZE / CLS_SUB_GROUP)

// Each sub-group's keys in each bin; then the rank of the first of them.
typedef uint cls_digit_counters[CLS_SUB_GROUPS][CLS_BINS];

CLS_INLINE bool cls_owns_bin(void) { return CLS_BINS == CLS_GROUP_SIZE || get_local_id(0) < CLS_BINS; }

// Where this work-item's first key is in the tile. Its others follow CLS_SUB_GROUP apart.
CLS_INLINE int cls_first_place(void) {
  const uint id = get_local_id(0);
  return id / CLS_SUB_GROUP * CLS_SUB_GROUP * CLS_ITEMS + id % CLS_SUB_GROUP;
}

// Adds one to the sub-group's counter of `digit`, as if its members took turns, and returns what that held before.
#if CLS_HAS_BALLOTS
CLS_INLINE uint cls_count_in_sub_group(local uint* counters, uint digit) {
  cls_members peers = (cls_members)-1;  // The members with this digit. On NVIDIA this is faster than match.any.
#pragma unroll
  for (int bit = 0; bit < CLS_DIGIT_BITS; ++bit) peers &= cls_alike(digit & 1u << bit);
  const uint before = counters[digit];
  const cls_members lower = peers & (((cls_members)1 << get_local_id(0) % CLS_SUB_GROUP) - 1);
  cls_sync_sub_group();
  if (lower == 0) counters[digit] = before + popcount(peers);
  cls_sync_sub_group();
  return before + popcount(lower);
}
#else
// The members with this digit sign in above the count, and are counted as they sign out. Additions commute, so the next
// call's need not wait for those.
CLS_INLINE uint cls_count_in_sub_group(local uint* counters, uint digit) {
  const uint signature = 0x10000u << get_local_id(0) % CLS_SUB_GROUP;
  atomic_add(counters + digit, signature);
  cls_sync_sub_group();
  const uint counter = counters[digit];
  cls_sync_sub_group();
  atomic_add(counters + digit, 1 - signature);
  return (counter & 0xffff) + popcount(counter & (signature - 0x10000u));
}
#endif

// `marks` are this work-item's digits. Puts above each its rank among the sub-group's equal digits, and returns the
// number of keys in this work-item's bin.
CLS_INLINE uint cls_count_digits(local cls_digit_counters counters, uint* marks) {
  const uint id = get_local_id(0);
  local uint* own = counters[id / CLS_SUB_GROUP];
#pragma unroll
  for (int bin = 0; bin < CLS_BINS; bin += CLS_SUB_GROUP) {
    if (CLS_BINS >= CLS_SUB_GROUP || id % CLS_SUB_GROUP < CLS_BINS) own[bin + id % CLS_SUB_GROUP] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_FOR_ROWS(row) marks[row] += cls_count_in_sub_group(own, marks[row]) * CLS_BINS;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint count = 0;
  if (cls_owns_bin()) {
#pragma unroll
    for (int sub_group = 0; sub_group < CLS_SUB_GROUPS; ++sub_group) count += counters[sub_group][id];
  }
  return count;
}

// Takes that count, and makes each mark its key's rank in the tile. Returns the first rank of this work-item's bin.
// The counters are free afterwards.
CLS_INLINE uint cls_rank_digits(local cls_digit_counters counters, local cls_count_group_storage partials, uint* marks,
                                uint count, CLS_PARAMS) {
  const uint id = get_local_id(0), first_rank = cls_count_scan_group(partials, count, CLS_ARGS);
  if (cls_owns_bin()) {
    uint rank = first_rank;
#pragma unroll
    for (int sub_group = 0; sub_group < CLS_SUB_GROUPS; ++sub_group) {
      const uint of_sub_group = counters[sub_group][id];
      counters[sub_group][id] = rank;
      rank += of_sub_group;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_FOR_ROWS(row) marks[row] = counters[id / CLS_SUB_GROUP][marks[row] % CLS_BINS] + marks[row] / CLS_BINS;
  barrier(CLK_LOCAL_MEM_FENCE);
  return first_rank;
}
