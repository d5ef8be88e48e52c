// For an expression that makes halves of doubles. A float that is odd wherever it is not exact rounds as the double
// would.
static inline float rounded_to_odd(double value) {
  const float near = (float)value;
  const bool is_exact = near == value || value != value;
  return is_exact ? near : as_float((as_uint(near) - (fabs((double)near) > fabs(value))) | 1);
}
