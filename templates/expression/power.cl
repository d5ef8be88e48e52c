// For an expression with a power of integers, which wraps.
static inline ulong whole_power(ulong base, ulong exponent) {
  ulong power = 1;
  for (; exponent != 0; exponent >>= 1, base *= base) power *= exponent & 1 ? base : 1;
  return power;
}
