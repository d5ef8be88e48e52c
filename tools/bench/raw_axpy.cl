kernel void axpy(float s, global const float* x, global float* y) {
  const size_t i = get_global_id(0);
  y[i] += s * x[i];
}
