// A sort of at most CLS_FEW keys in one launch, and no pass: a key's place is the number of keys that go before it.
// That is quadratic, but every compute unit takes part. A group places CLS_PLACED keys, and its work-items share out
// the comparisons for each.
#include "sort/common.cl"

#define CLS_SLICES (CLS_FEW_GROUP_SIZE / CLS_PLACED)

// Equal keys go before the one at `own` if they stand before it.
CLS_INLINE uint cls_keys_before(local const cls_key* orders, int own, int begin, int end) {
  const cls_key order = orders[own];
  const int middle = clamp(own, begin, end);
  uint count = 0;
#pragma unroll 8
  for (int k = begin; k < middle; ++k) count += orders[k] <= order;
#pragma unroll 8
  for (int k = middle; k < end; ++k) count += orders[k] < order;
  return count;
}

CLS_KERNEL(CLS_FEW_GROUP_SIZE) void CLS_NAME(few)(CLS_KERNEL_PARAMS) {
  local cls_key orders[CLS_FEW];
  local uint counts[CLS_SLICES][CLS_PLACED];
  CLS_ENTER();
  if (cls_is_spare(cls_divide_up(cls_n, CLS_PLACED))) return;
  const int n = cls_n, id = get_local_id(0), slice = id / CLS_PLACED, length = (n + CLS_SLICES - 1) / CLS_SLICES;
  const int own = min((int)cls_group() * CLS_PLACED + id % CLS_PLACED, n - 1);
  const cls_route route = cls_route_of(0, 1, CLS_ARGS);
#pragma unroll 8
  for (int k = id; k < n; k += CLS_FEW_GROUP_SIZE) orders[k] = cls_order(route.keys_from[k], CLS_ARGS);
  const cls_key key = route.keys_from[own];
  cls_payload payload;
  if (CLS_HAS_PAYLOAD) payload = cls_payload_at(route.payloads_from, own);
  barrier(CLK_LOCAL_MEM_FENCE);
  counts[slice][id % CLS_PLACED] = cls_keys_before(orders, own, min(slice * length, n), min((slice + 1) * length, n));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (slice == 0 && (int)cls_group() * CLS_PLACED + id < n) {
    uint place = 0;
    for (int k = 0; k < CLS_SLICES; ++k) place += counts[k][id];
    route.keys_to[place] = key;
    if (CLS_HAS_PAYLOAD) route.payloads_to[place] = payload;
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
