// For an expression that broadcasts. It divides an index by Granlund and Montgomery's method, with numbers from the
// host.
static inline long index_quotient(long index, ulong multiplier, uint shift) {
  return mul_hi(2 * (ulong)index, multiplier) >> shift;
}
