// Hand-written kernels for the short rows, as the least that such a launch can cost.
// sum and scan run as one group of GROUP work-items, with N / GROUP floats each. GROUP is 1 on a CPU.
#define ITEMS (N / GROUP)

kernel void axpy(global const float* x, global float* y, float s) {
  const size_t i = get_global_id(0);
  y[i] += s * x[i];
}

// For more than a few groups' worth: four elements for each work-item.
kernel void long_axpy(global const float* restrict x, global float* restrict y, float s) {
  const size_t i = get_global_id(0);
  if (4 * i + 4 <= N) {
    ((global float4*)y)[i] += s * ((global const float4*)x)[i];
  } else {
    for (size_t k = 4 * i; k < N; ++k) y[k] += s * x[k];
  }
}

kernel void sum(global const float* x, global float* out) {
  local float totals[GROUP];
  const int lane = get_local_id(0);
  float total = 0;
  for (int k = 0; k < ITEMS; ++k) total += x[k * GROUP + lane];
  totals[lane] = total;
  for (int width = GROUP / 2; width > 0; width /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < width) totals[lane] += totals[lane + width];
  }
  if (lane == 0) *out = totals[0];
}

#if ITEMS <= 1024
kernel void scan(global const float* x, global float* out) {
  local float totals[GROUP];
  const int lane = get_local_id(0);
  float items[ITEMS];
  float total = 0;
  for (int k = 0; k < ITEMS; ++k) items[k] = total += x[lane * ITEMS + k];
  float before = 0;
  for (int distance = 1; distance < GROUP; distance *= 2) {
    totals[lane] = before + total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane >= distance) before += totals[lane - distance];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int k = 0; k < ITEMS; ++k) out[lane * ITEMS + k] = before + items[k];
}
#endif
