// For an expression with halves. It computes them as floats, which every device has, and rounds after each operation.
static inline float half_value(ushort bits) { return vload_half(0, (const private half*)&bits); }

static inline ushort bits_of_half(float value) {
  ushort bits = 0;
  vstore_half(value, 0, (private half*)&bits);
  return bits;
}

static inline float nearest_half(float value) { return half_value(bits_of_half(value)); }
