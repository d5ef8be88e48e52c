// The runs of a merge or a set operation: the arrays cls_a and cls_b, whose keys together are the extent.
#include "merge/runs.cl"

CLS_INLINE cls_runs cls_runs_of_tile(long tile, CLS_PARAMS) {
  const long a_count = CLS_IS_COUNTED
                           ? cls_least_count(cls_a_limits, cls_a_limits_at, cls_a_limits_form, cls_a_capacity)
                           : cls_a_capacity;
  const cls_runs runs = {{cls_a + cls_a_at, cls_b + cls_b_at, a_count, cls_n - a_count, 0, cls_n - a_count},
                         cls_a_values + cls_a_values_at,
                         cls_b_values + cls_b_values_at,
                         0};
  return runs;
}

CLS_INLINE bool cls_is_settled(long tile, CLS_PARAMS) { return false; }

CLS_INLINE void cls_copy_input(global cls_key* to, global cls_payload* to_values, long i, CLS_PARAMS) {
  const cls_runs runs = cls_runs_of_tile(0, CLS_ARGS);
  const long b = i - runs.keys.a_count;
  to[i] = *(b < 0 ? runs.keys.a + i : runs.keys.b + b);
  if (CLS_HAS_PAYLOAD) to_values[i] = *(b < 0 ? runs.a_values + i : runs.b_values + b);
}

// Gives the other kernels their count, as an int or a long. Its own extent is both capacities.
CLS_KERNEL(1)
void CLS_NAME(count)(global void* total, long is_long, global const uchar* b_limits, long b_limits_at,
                     long b_limits_form, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long count = cls_least_count(cls_a_limits, cls_a_limits_at, cls_a_limits_form, cls_a_capacity) +
                     cls_least_count(b_limits, b_limits_at, b_limits_form, cls_n - cls_a_capacity);
  if (is_long) {
    *(global long*)total = count;
  } else {
    *(global int*)total = count;
  }
  CLS_LEAVE();
}
