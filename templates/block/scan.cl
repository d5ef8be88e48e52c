// Generic, for an operator: scans a partial from each work-item.
// Local memory: a partial for each work-item, which may be used again after a barrier. Barriers: one with shuffles,
// else two; all in P_scan_sub_groups.
#include "base/vendor_sub_groups.cl"
#include "block/partial.cl"

typedef CLS_OF(partial) CLS_OF(group_storage)[CLS_GROUP_SIZE];

// Leaves for each work-item the result from the start of its sub-group up to its `own`.
CLS_INLINE void CLS_OF(scan_sub_groups)(local CLS_OF(group_storage) partials, CLS_OF(partial) own, CLS_PARAMS) {
  const uint id = get_local_id(0);
#if CLS_HAS_SHUFFLES
#pragma unroll
  for (uint distance = 1; distance < CLS_SUB_GROUP; distance *= 2) {
    CLS_OF(words) earlier = {{0}};
    earlier.value = own.value;
#pragma unroll
    for (int k = 0; k < (int)(sizeof earlier.words / 4); ++k)
      earlier.words[k] = cls_shuffle_up(earlier.words[k], distance);
    const bool has_start = CLS_OF(is_segmented)&& cls_shuffle_up(CLS_OF(has_start)(own), distance);
    if (id % CLS_SUB_GROUP >= distance)
      own = CLS_OF(join)(CLS_OF(make_partial)(earlier.value, has_start), own, CLS_ARGS);
  }
  partials[id] = own;
#else
  partials[id] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < CLS_GROUP_SIZE / CLS_SUB_GROUP) {
    local CLS_OF(partial)* members = partials + id * CLS_SUB_GROUP;
    CLS_OF(partial) running = members[0];
    for (int k = 1; k < CLS_SUB_GROUP; ++k) members[k] = running = CLS_OF(join)(running, members[k], CLS_ARGS);
  }
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
}

// After that: the result of all work-items before `id`, which may be CLS_GROUP_SIZE.
CLS_INLINE CLS_OF(partial) CLS_OF(before)(local const CLS_OF(partial)* partials, int id, CLS_PARAMS) {
  CLS_OF(partial) before = CLS_OF(empty)(CLS_ARGS);
  for (int first = 0; first < (CLS_NEEDS_EVEN_LOOPS ? CLS_GROUP_SIZE : id); first += CLS_SUB_GROUP) {
    if (first < id) before = CLS_OF(join_if)(first > 0, before, partials[min(first + CLS_SUB_GROUP, id) - 1], CLS_ARGS);
  }
  return before;
}

// Both, for plain values: returns the result of those before this work-item's.
CLS_INLINE CLS_OF(value) CLS_OF(scan_group)(local CLS_OF(group_storage) partials, CLS_OF(value) own, CLS_PARAMS) {
  CLS_OF(scan_sub_groups)(partials, CLS_OF(make_partial)(own, false), CLS_ARGS);
  return CLS_OF(before)(partials, get_local_id(0), CLS_ARGS).value;
}

CLS_INLINE CLS_OF(value) CLS_OF(group_total)(local const CLS_OF(partial)* partials, CLS_PARAMS) {
  return CLS_OF(before)(partials, CLS_GROUP_SIZE, CLS_ARGS).value;
}
