// The Tandem draws that round. Each operation here is one IEEE operation, fused where `fma` is written and nowhere
// else.
#ifdef __FAST_RELAXED_MATH__
#error "-cl-fast-relaxed-math would change the Tandem stream's normals and exponentials"
#endif

// By default OpenCL lets these two be off by some units in the last place.
#ifdef TANDEM_DIVIDES_EXACTLY
TANDEM_INLINE float tandem_divide(float a, float b) {
  TANDEM_STRICT
  return a / b;
}
TANDEM_INLINE float tandem_sqrt(float a) {
  TANDEM_STRICT
  return sqrt(a);
}
#elif defined(TANDEM_HAS_DOUBLE)  // The scaling keeps a compiler from narrowing them to float again.
TANDEM_INLINE float tandem_divide(float a, float b) {
  TANDEM_STRICT
  return (float)(a * 0x1p200 / b * 0x1p-200);
}
TANDEM_INLINE float tandem_sqrt(float a) {
  TANDEM_STRICT
  return (float)(sqrt(a * 0x1p200) * 0x1p-100);
}
#else
// In integers, for normal numbers or a zero `a`. Each result has two bits more than a float, the last of which is set
// if anything remains, so that the conversion rounds as it would the exact value.
TANDEM_INLINE ulong tandem_significand(float a) { return (as_uint(a) & 0x7fffffu) | 0x800000u; }
TANDEM_INLINE int tandem_exponent(float a) { return (int)(as_uint(a) >> 23 & 0xffu) - 150; }
TANDEM_INLINE float tandem_scaled(uint whole, int exponent) {
  return as_float(as_uint(convert_float_rte(whole)) + ((uint)exponent << 23));
}

TANDEM_INLINE float tandem_divide(float a, float b) {
  const ulong top = tandem_significand(a) << 26, bottom = tandem_significand(b), quotient = top / bottom;
  const float size =
      tandem_scaled((uint)quotient | (quotient * bottom != top), tandem_exponent(a) - tandem_exponent(b) - 26);
  return as_float((a == 0 ? 0 : as_uint(size)) | ((as_uint(a) ^ as_uint(b)) & 1u << 31));
}
TANDEM_INLINE float tandem_sqrt(float a) {
  const int shift = 28 + (tandem_exponent(a) & 1);
  const ulong square = tandem_significand(a) << shift, guess = (ulong)sqrt((float)square);
  ulong root = (guess + square / guess) / 2;  // Newton's step is now at most one too large.
  root -= root * root > square;
  return a == 0 ? a : tandem_scaled((uint)root | (root * root != square), (tandem_exponent(a) - shift) / 2);
}
#endif

TANDEM_INLINE float tandem_frand_between(tandem_rng* r, float start, float end) {
  TANDEM_STRICT
  return start + (end - start) * tandem_frand(r);
}

TANDEM_INLINE float tandem_frand_below(tandem_rng* r, float range) {
  TANDEM_STRICT
  return range * tandem_frand(r);
}

// Returns m and sets k, so that x = m / 2^k with m near 1.
TANDEM_INLINE float tandem_reducef(float x, float* k) {
  const uint shifted = as_uint(x) + 0x004afb0du;
  *k = (float)(127 - (int)(shifted >> 23));
  return as_float((shifted & 0x7fffffu) + 0x3f3504f3u);
}

// sqrt(-2 ln(1 - u)), for the uniform u of these bits.
TANDEM_INLINE float tandem_radius_of(uint bits) {
  TANDEM_STRICT
  float k;
  const float m = tandem_reducef(1.0f - tandem_float_of(bits), &k), s = tandem_divide(m - 1.0f, m + 1.0f), z = s * s;
  const float series = fma(z, fma(z, fma(z, 0x1.245c08p-3f, 0x1.9999ecp-3f), 0x1.555556p-2f), 1.0f);
  return tandem_sqrt(fma(k, 0x1.7f7d1cp-19f, fma(k, 0x1.62e4p+0f, -4.0f * s * series)));
}

// The point at that radius, a uniform part of a turn round.
TANDEM_INLINE float2 tandem_turn(float radius, uint bits) {
  TANDEM_STRICT
  const uint rounded = bits + (1u << 29);  // Its top two bits are the nearest quarter turn.
  const float t = (float)((int)(bits << 2) >> 10) * 0x1p-24f;
  float x = fma(t, -0x1.777a5cp-23f, t * 0x1.921fb6p+2f);
#ifndef TANDEM_DIVIDES_EXACTLY  // Among these drivers is Mesa, whose fma makes -0 of that zero.
  if (t == 0) x = 0;
#endif
  const float y = x * x;
  const float sine =
      x * fma(y, fma(y, fma(y, fma(y, 0x1.6dbdf2p-19f, -0x1.a013a8p-13f), 0x1.11110ep-7f), -0x1.555556p-3f), 1.0f);
  const float cosine = fma(y, fma(y, fma(y, fma(y, 0x1.9a6f0ep-16f, -0x1.6c0e08p-10f), 0x1.55554cp-5f), -0.5f), 1.0f);
  const bool is_odd = (rounded & 1u << 30) != 0;
  float2 point;
  point.x = radius * as_float(as_uint(is_odd ? sine : cosine) ^ ((rounded + (1u << 30)) & 1u << 31));
  point.y = radius * as_float(as_uint(is_odd ? cosine : sine) ^ (rounded & 1u << 31));
  return point;
}

// Box and Muller's transform.
TANDEM_INLINE float2 tandem_normalf2(tandem_rng* r) {
  const float radius = tandem_radius_of(tandem_urand(r));
  return tandem_turn(radius, tandem_urand(r));
}

TANDEM_INLINE float tandem_normalf(tandem_rng* r) { return tandem_normalf2(r).x; }

// -ln(1 - u), with the errors of the quotient and of the first sum carried along.
TANDEM_INLINE float tandem_exponentialf_of(uint bits) {
  TANDEM_STRICT
  float k;
  const float m = tandem_reducef(1.0f - tandem_float_of(bits), &k);
  const float n = 2.0f - 2.0f * m, d = m + 1.0f, d_error = m - (d - 1.0f), inverse = tandem_divide(1.0f, d);
  const float x = n * inverse, remainder = fma(-x, d_error, fma(-x, d, n)), y = x * x;
  const float whole = k * 0x1.62e4p-1f, sum = whole + x, sum_error = x - (sum - whole);
  const float series = fma(y, fma(y, 0x1.2ee78ap-9f, 0x1.997c26p-7f), 0x1.55555cp-4f);
  return sum + fma(x * y, series, fma(remainder, inverse, fma(k, 0x1.7f7d1cp-20f, sum_error)));
}

TANDEM_INLINE float tandem_exponentialf(tandem_rng* r) { return tandem_exponentialf_of(tandem_urand(r)); }

#ifdef TANDEM_HAS_DOUBLE
typedef char tandem_needs_double_precision_constants[sizeof(1.0) == sizeof(double) ? 1 : -1];

TANDEM_INLINE double tandem_drand_between(tandem_rng* r, double start, double end) {
  TANDEM_STRICT
  return start + (end - start) * tandem_drand(r);
}

TANDEM_INLINE double tandem_drand_below(tandem_rng* r, double range) {
  TANDEM_STRICT
  return range * tandem_drand(r);
}

// -2 ln x, for x in (0, 1].
TANDEM_INLINE double tandem_log(double x) {
  TANDEM_STRICT
  const ulong shifted = as_ulong(x) + 0x00095f6200000000ul;
  const double k = 1023 - (int)(shifted >> 52), m = as_double((shifted & 0xffffffffffffful) + 0x3fe6a09e00000000ul);
  const double s = (m - 1.0) / (m + 1.0), z = s * s;
  double series = fma(z, fma(z, 0x1.54797261814c6p-4, 0x1.7381dac46557bp-4), 0x1.c71fd2b1ef828p-4);
  series = fma(z, fma(z, series, 0x1.2492462428654p-3), 0x1.9999999b8be41p-3);
  series = fma(z, fma(z, series, 0x1.55555555553b4p-2), 1.0);
  return fma(k, 0x1.a39efp-32, fma(k, 0x1.62e42feep+0, -4.0 * s * series));
}

TANDEM_INLINE double tandem_exponential_of(ulong bits) {
  TANDEM_STRICT
  return 0.5 * tandem_log(1.0 - tandem_double_of(bits));
}
TANDEM_INLINE double tandem_exponential(tandem_rng* r) { return tandem_exponential_of(tandem_urand64(r)); }
#endif
