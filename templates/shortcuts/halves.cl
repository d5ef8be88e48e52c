// The shortcuts' preamble for half, which needs no half arithmetic. The spec supplies the types `half_bits` and
// `widened`, of ushorts and of floats, and vload_half and vstore_half for as many lanes as LOAD_HALVES and
// STORE_HALVES.
static inline widened from_half(half_bits bits) { return LOAD_HALVES(0, (const private half*)&bits); }

static inline half_bits to_half(widened value) {
  half_bits bits = 0;
  STORE_HALVES(value, 0, (private half*)&bits);
  return bits;
}
