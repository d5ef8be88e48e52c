// Reduction on a GPU. The groups take tiles of CLS_GROUP_SIZE (a power of two) by CLS_ITEMS indices in turn, and each
// leaves one partial. The assignment is fixed, so the bits repeat.
cls_value cls_neutral(CLS_PARAMS);
cls_value cls_map(long i, CLS_PARAMS);
cls_value cls_combine(cls_value a, cls_value b, CLS_PARAMS);

#define CLS_TILE (CLS_GROUP_SIZE * CLS_ITEMS)

CLS_INLINE void cls_store_group_total(global cls_value* out, cls_value total, local cls_value* totals, CLS_PARAMS) {
  const int lane = get_local_id(0);
  totals[lane] = total;
  for (int width = CLS_GROUP_SIZE / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < width) totals[lane] = cls_combine(totals[lane], totals[lane + width], CLS_ARGS);
  }
  if (lane == 0) *out = totals[0];
  CLS_RECONVERGE();
}

// A work-item's part of a whole tile. It is folded apart from the running total, so that a float sum stalls later.
CLS_INLINE cls_value cls_reduce_column(long first, CLS_PARAMS) {
  cls_value values[CLS_ITEMS];
#pragma unroll
  for (int row = 0; row < CLS_ITEMS; ++row) values[row] = cls_map(first + row * CLS_GROUP_SIZE, CLS_ARGS);
#pragma unroll
  for (int row = 1; row < CLS_ITEMS; ++row) values[0] = cls_combine(values[0], values[row], CLS_ARGS);
  return values[0];
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(shares)(global cls_value* out, long out_offset, long start, long stride, CLS_KERNEL_PARAMS) {
  local cls_value totals[CLS_GROUP_SIZE];
  if (cls_n < 0) return;
  const long lane = get_local_id(0), sweep = (long)get_num_groups(0) * CLS_TILE;
  cls_value total = cls_neutral(CLS_ARGS);
  long base = (long)get_group_id(0) * CLS_TILE;
  for (; stride == 1 && base + CLS_TILE <= cls_n; base += sweep) {
    total = cls_combine(total, cls_reduce_column(start + base + lane, CLS_ARGS), CLS_ARGS);
  }
  for (; base < cls_n; base += sweep) {
    const long end = min(base + CLS_TILE, cls_n);
    for (long k = base + lane; k < end; k += CLS_GROUP_SIZE) {
      total = cls_combine(total, cls_map(start + k * stride, CLS_ARGS), CLS_ARGS);
    }
  }
  cls_store_group_total(out + out_offset + get_group_id(0), total, totals, CLS_ARGS);
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(partials)(global cls_value* out, long out_offset, global const cls_value* partials, long count,
                        CLS_KERNEL_PARAMS) {
  local cls_value totals[CLS_GROUP_SIZE];
  if (cls_n < 0) return;
  cls_value total = cls_neutral(CLS_ARGS);
#pragma unroll 16
  for (int k = get_local_id(0); k < (int)count; k += CLS_GROUP_SIZE) total = cls_combine(total, partials[k], CLS_ARGS);
  cls_store_group_total(out + out_offset, total, totals, CLS_ARGS);
}
