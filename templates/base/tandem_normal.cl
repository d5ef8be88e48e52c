// Tandem's double normals, by a ziggurat. A draw's low bits pick the layer, the next is the sign, and the rest are the
// magnitude.
#ifdef TANDEM_HAS_DOUBLE
TANDEM_INLINE bool tandem_is_inside(ulong draw, tandem_layer layer) { return draw >> 11 < layer.inside; }

TANDEM_INLINE double tandem_with_sign(double magnitude, ulong draw) {
  return as_double(as_ulong(magnitude) ^ draw >> 10 << 63);
}

TANDEM_INLINE double tandem_candidate(ulong draw, tandem_layer layer) {
  TANDEM_STRICT
  return tandem_with_sign((double)(long)(draw >> 11) * layer.width, draw);
}

// For the one draw in 230 that is not inside its layer. `index` is its position over 64.
static __attribute__((noinline)) double tandem_normal_outside(tandem_rng r, ulong draw, ulong index) {
  TANDEM_STRICT
  const double tail_start = 0x1.027c84109fad5p+2;
  tandem_rng fallback = tandem_fallback(&r, 0x4e524d3634ul, index);
  for (;; draw = tandem_urand64(&fallback)) {
    const ulong layer = draw % 1024;
    const double z = tandem_candidate(draw, tandem_layers[layer]);
    if (tandem_is_inside(draw, tandem_layers[layer])) return z;
    while (layer == 0) {
      const double beyond = tandem_exponential(&fallback) / tail_start, height = tandem_exponential(&fallback);
      if (height + height >= beyond * beyond) return tandem_with_sign(tail_start + beyond, draw);
    }
    if (tandem_log(tandem_drand_between(&fallback, tandem_heights[layer], tandem_heights[layer + 1])) > z * z) return z;
  }
}

TANDEM_INLINE double tandem_normal(tandem_rng* r) {
  const ulong draw = tandem_urand64(r);
  const tandem_layer layer = tandem_layers[draw % 1024];
  if (tandem_is_inside(draw, layer)) return tandem_candidate(draw, layer);
  return tandem_normal_outside(*r, draw, r->position / 64 - 1);
}

TANDEM_INLINE double tandem_normal_scaled(tandem_rng* r, double mean, double deviation) {
  TANDEM_STRICT
  return mean + deviation * tandem_normal(r);
}

TANDEM_INLINE double2 tandem_normal2(tandem_rng* r) {
  double2 pair;
  pair.x = tandem_normal(r);
  pair.y = tandem_normal(r);
  return pair;
}
#endif
