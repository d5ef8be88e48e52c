// The Tandem8x32 stream, which the Tandem project designed (https://github.com/tandem-rng): generators, their children,
// and the draws that round nothing. The files named tandem*.cl are both OpenCL C and, for the host's Rng, C++.
#ifdef __OPENCL_VERSION__
#define TANDEM_INLINE static inline __attribute__((always_inline))
#define TANDEM_UNROLL _Pragma("unroll")
// Begins each function that rounds. Where Clang can, it also undoes the options that loosen arithmetic.
#if __clang_major__ >= 12 && !defined(__NV_CL_C_VERSION)
#define TANDEM_STRICT _Pragma("float_control(precise, on)") _Pragma("OPENCL FP_CONTRACT OFF")
#else
#define TANDEM_STRICT _Pragma("OPENCL FP_CONTRACT OFF")
#endif
#define TANDEM_GLOBAL __global
#define TANDEM_CONSTANT __constant
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define TANDEM_HAS_DOUBLE
#endif

typedef struct tandem_rng {
  ulong position;  // In bits.
  ulong cached;    // 1 + the number of the block in `block`, or 0.
  uint key[4];
  uint block[4];
  ulong log_length;  // Of a chunk, in blocks.
} tandem_rng;
#endif

// The first four words are the output, and the others hidden.
typedef struct {
  uint a, b, c, d, e, f, g, h;
} tandem_state;

#ifdef __SPIR__  // Oclgrind cannot run what Clang makes of the shifts.
#define tandem_rotate(word, by) rotate((uint)(word), (uint)(by))
#else
TANDEM_INLINE uint tandem_rotate(uint word, int by) { return word << by | word >> (32 - by); }
#endif

TANDEM_INLINE tandem_state tandem_step(tandem_state s) {
  const ulong p = (ulong)s.a * (s.e | 1), q = (ulong)s.c * (s.f | 1);
  const uint a = s.b ^ (uint)(q >> 32) ^ (uint)q, t = s.e ^ tandem_rotate(s.f, 7);
  const tandem_state next = {a,
                             s.g ^ tandem_rotate((uint)q, 16),
                             s.d ^ (uint)(p >> 32) ^ (uint)p,
                             s.h ^ tandem_rotate((uint)p, 16),
                             (t + 0x9e3779b9u) ^ a,
                             s.f ^ tandem_rotate(s.g, 13),
                             s.g ^ tandem_rotate(s.h, 22),
                             s.h ^ tandem_rotate(t, 3)};
  return next;
}

TANDEM_INLINE tandem_state tandem_scramble(const tandem_rng* r, ulong counter, uint domain, uint aux) {
  const uint constants[8] = {0xd17cc1b7u, 0xa7220a94u, 0xfe13abe8u, 0xfa9a6ee0u,
                             0xedb14accu, 0x9e21c820u, 0xff28b1d5u, 0xef5de2b0u};
  tandem_state s = {(uint)counter, (uint)(counter >> 32), domain, aux, r->key[0], r->key[1], r->key[2], r->key[3]};
  TANDEM_UNROLL
  for (int turn = 0; turn < 8; ++turn) {
    const tandem_state t = tandem_step(s);
    const tandem_state exchanged = {t.e, t.f, t.g, t.h, t.a ^ constants[turn], t.b, t.c, t.d};
    s = exchanged;
  }
  return s;
}

// Each step from here gives one of the chunk's blocks.
TANDEM_INLINE tandem_state tandem_chunk(const tandem_rng* r, ulong chunk) {
  return tandem_scramble(r, chunk, 0x9e3779b9u, 0x94d049bbu);
}

// `chunk_length` is a power of two from 1 to 65536, or 0 for 32.
TANDEM_INLINE tandem_rng tandem_from_key(uint a, uint b, uint c, uint d, uint chunk_length) {
  const tandem_rng r = {0, 0, {a, b, c, d}, {0, 0, 0, 0}, chunk_length == 0 ? 5 : (ulong)popcount(chunk_length - 1)};
  return r;
}

TANDEM_INLINE ulong tandem_position(const tandem_rng* r) { return r->position; }
TANDEM_INLINE uint tandem_chunk_length(const tandem_rng* r) { return 1u << r->log_length; }

TANDEM_INLINE bool tandem_set_position(tandem_rng* r, ulong position) {
  if (position >> 63 != 0) return false;
  r->position = position;
  return true;
}

TANDEM_INLINE tandem_rng tandem_child(const tandem_rng* parent, ulong counter, uint domain, uint aux, bool is_odd) {
  const tandem_state s = tandem_scramble(parent, counter, domain, aux);
  tandem_rng child = tandem_from_key(is_odd ? s.e : s.a, is_odd ? s.f : s.b, is_odd ? s.g : s.c, is_odd ? s.h : s.d, 1);
  child.log_length = parent->log_length;
  return child;
}

TANDEM_INLINE tandem_rng tandem_seed(ulong low, ulong high, uint chunk_length) {
  const tandem_rng seed = tandem_from_key((uint)low, (uint)(low >> 32), (uint)high, (uint)(high >> 32), chunk_length);
  return tandem_child(&seed, 0, 0xa54ff53au, 0, false);
}

TANDEM_INLINE tandem_rng tandem_split(const tandem_rng* r, ulong i) {
  return tandem_child(r, i / 2, 0xbb67ae85u, 0, i % 2 != 0);
}

TANDEM_INLINE tandem_rng tandem_sub(const tandem_rng* r, ulong purpose) {
  return tandem_child(r, purpose, 0xcd9e8d57u, 0, false);
}

// Child `i` of the fork that would happen now.
TANDEM_INLINE tandem_rng tandem_at_fork(const tandem_rng* r, ulong i) {
  return tandem_child(r, r->position / 128, 0xd2511f53u, (uint)(i / 2), i % 2 != 0);
}

TANDEM_INLINE void tandem_fork(tandem_rng* r, tandem_rng* children, ulong count) {
  const tandem_rng parent = *r;
  r->position = (parent.position | 127) + 1;
  for (ulong i = 0; i < count; ++i) children[i] = tandem_at_fork(&parent, i);
}

// Eight chunks take turns: a row of the stream has one block of each.
TANDEM_INLINE void tandem_load_block(tandem_rng* r, ulong block) {
  const ulong row = block / 8;
  tandem_state s = tandem_step(tandem_chunk(r, (row >> r->log_length) * 8 + block % 8));
  for (uint steps = (uint)row & (tandem_chunk_length(r) - 1); steps > 0; --steps) s = tandem_step(s);
  r->block[0] = s.a;
  r->block[1] = s.b;
  r->block[2] = s.c;
  r->block[3] = s.d;
  r->cached = block + 1;
}

TANDEM_INLINE ulong tandem_align(ulong position, ulong width) { return (position + width - 1) & ~(width - 1); }

// `width` is 1, 8, 16, 32 or 64.
TANDEM_INLINE ulong tandem_bits(tandem_rng* r, uint width) {
  const ulong at = tandem_align(r->position, width);
  if (r->cached != at / 128 + 1) tandem_load_block(r, at / 128);
  r->position = at + width;
  // An index that varies would force the whole generator out of registers.
  const ulong low = (ulong)r->block[1] << 32 | r->block[0], high = (ulong)r->block[3] << 32 | r->block[2];
  return (at % 128 < 64 ? low : high) >> at % 64 & ~(ulong)0 >> (64 - width);
}

// Element `i` of the fill that would begin now.
TANDEM_INLINE ulong tandem_at_bits(const tandem_rng* r, uint width, ulong i) {
  tandem_rng there = *r;
  there.position = tandem_align(r->position, width) + i * width;
  return tandem_bits(&there, width);
}

TANDEM_INLINE float tandem_float_of(uint bits) { return (float)(int)(bits >> 8) * 0x1p-24f; }

// Of the half (bits >> 5) / 2048. A float holds that integer exactly, so only the exponent's bias differs.
TANDEM_INLINE ushort tandem_f16_bits_of(uint bits) {
  return (ushort)(bits >> 5 == 0 ? 0 : (as_uint((float)(int)(bits >> 5)) >> 13) - ((127 - 4) << 10));
}

// clang-format off
TANDEM_INLINE bool tandem_bit(tandem_rng* r) { return tandem_bits(r, 1) != 0; }
TANDEM_INLINE uint tandem_urand(tandem_rng* r) { return (uint)tandem_bits(r, 32); }
TANDEM_INLINE ulong tandem_urand64(tandem_rng* r) { return tandem_bits(r, 64); }
TANDEM_INLINE int tandem_rand(tandem_rng* r) { return (int)(tandem_urand(r) >> 1); }
TANDEM_INLINE long tandem_rand64(tandem_rng* r) { return (long)(tandem_urand64(r) >> 1); }
TANDEM_INLINE ushort tandem_f16_bits(tandem_rng* r) { return tandem_f16_bits_of((uint)tandem_bits(r, 16)); }
TANDEM_INLINE float tandem_frand(tandem_rng* r) { return tandem_float_of(tandem_urand(r)); }
TANDEM_INLINE uint tandem_at_urand(const tandem_rng* r, ulong i) { return (uint)tandem_at_bits(r, 32, i); }
TANDEM_INLINE ulong tandem_at_urand64(const tandem_rng* r, ulong i) { return tandem_at_bits(r, 64, i); }
TANDEM_INLINE float tandem_at_frand(const tandem_rng* r, ulong i) { return tandem_float_of(tandem_at_urand(r, i)); }
#ifdef TANDEM_HAS_DOUBLE
TANDEM_INLINE double tandem_double_of(ulong bits) { return (double)(long)(bits >> 11) * 0x1p-53; }
TANDEM_INLINE double tandem_drand(tandem_rng* r) { return tandem_double_of(tandem_urand64(r)); }
TANDEM_INLINE double tandem_at_drand(const tandem_rng* r, ulong i) { return tandem_double_of(tandem_at_urand64(r, i)); }
#endif
// clang-format on

// Lemire's bounded draws, of width 32 or 64. A draw times the range has the result in its high half, and is refused
// if its low half is below the threshold.
TANDEM_INLINE ulong tandem_low_half(ulong draw, ulong range, uint width) {
  return width == 32 ? (uint)(draw * range) : draw * range;
}

TANDEM_INLINE ulong tandem_high_half(ulong draw, ulong range, uint width) {
  return width == 32 ? draw * range >> 32 : mul_hi(draw, range);
}

TANDEM_INLINE ulong tandem_threshold(ulong range, uint width) {
  return range == 0 ? 0 : ((width == 32 ? (ulong)1 << 32 : 0) - range) % range;
}

TANDEM_INLINE ulong tandem_bounded(tandem_rng* r, ulong range, uint width) {
  ulong draw = tandem_bits(r, width);
  if (tandem_low_half(draw, range, width) < range) {
    const ulong threshold = tandem_threshold(range, width);
    while (tandem_low_half(draw, range, width) < threshold) draw = tandem_bits(r, width);
  }
  return tandem_high_half(draw, range, width);
}

TANDEM_INLINE uint tandem_width_for(ulong range) { return range <= (ulong)1 << 32 ? 32 : 64; }

// clang-format off
TANDEM_INLINE ulong tandem_below(tandem_rng* r, ulong range) { return tandem_bounded(r, range, tandem_width_for(range)); }
TANDEM_INLINE uint tandem_urand_between(tandem_rng* r, uint start, uint end) {
  return start + (uint)tandem_bounded(r, end - start, 32);
}
TANDEM_INLINE ulong tandem_urand64_between(tandem_rng* r, ulong start, ulong end) {
  return start + tandem_bounded(r, end - start, 64);
}
TANDEM_INLINE int tandem_rand_between(tandem_rng* r, int start, int end) {
  return (int)tandem_urand_between(r, (uint)start, (uint)end);
}
TANDEM_INLINE long tandem_rand64_between(tandem_rng* r, long start, long end) {
  return (long)tandem_urand64_between(r, (ulong)start, (ulong)end);
}
// clang-format on

// Where a refused draw goes on, so that it takes no other element's bits. `index` is its position over its width.
TANDEM_INLINE tandem_rng tandem_fallback(const tandem_rng* r, ulong purpose, ulong index) {
  const tandem_rng reserved = tandem_sub(r, purpose);
  return tandem_split(&reserved, index);
}

// An alias table is its number of columns, their capacity, then each column's cut and alias.
TANDEM_INLINE uint tandem_choice_of(ulong draw, TANDEM_GLOBAL const ulong* table) {
  const ulong column = mul_hi(draw, table[0]), height = mul_hi(draw * table[0], table[1]);
  return (uint)(height < table[2 * column + 2] ? column : table[2 * column + 3]);
}

TANDEM_INLINE uint tandem_choice(tandem_rng* r, TANDEM_GLOBAL const ulong* table) {
  return tandem_choice_of(tandem_urand64(r), table);
}
