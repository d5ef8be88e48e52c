// Work within a *sub-group* of CLS_SUB_GROUP neighbouring work-items, for NVIDIA and as a portable twin. CLS_PTX picks.
// The whole work-group calls each function together, since the twins have barriers.
//
// cls_shuffle_up: only with CLS_HAS_SHUFFLES. The word of the member that is `distance` before this one.
// cls_count_in_sub_group: each sub-group has counters of its own that start at zero. Adds one to that of `digit`, as if
// the members took turns, and returns what it held before.
// cls_transpose: each CLS_WORD_BITS neighbours hold the rows of a square of bits, and get its columns. `squares` may be
// used again after a barrier.
#define CLS_WORD_BITS (CLS_GROUP_SIZE < 32 ? CLS_GROUP_SIZE : 32)
#define CLS_WORDS_IN_ROW (CLS_GROUP_SIZE / CLS_WORD_BITS)
#define CLS_HAS_SHUFFLES CLS_PTX

typedef uint cls_squares[CLS_PTX ? 1 : CLS_WORDS_IN_ROW][CLS_WORD_BITS];

#if CLS_PTX
#define CLS_SUB_GROUP 32  // A warp.

CLS_INLINE uint cls_shuffle_up(uint word, uint distance) {
  asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(word) : "r"(distance));
  return word;
}

CLS_INLINE uint cls_count_in_sub_group(local uint* counters, uint digit, int digit_bits) {
  uint peers = ~0u;  // The members with this digit. A ballot for each bit is faster than match.any.
#pragma unroll
  for (int bit = 0; bit < digit_bits; ++bit) {
    uint alike;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
                 : "=r"(alike)
                 : "r"(digit & 1u << bit));
    peers &= alike;
  }
  const uint before = counters[digit], lower = peers & ((1u << get_local_id(0) % CLS_SUB_GROUP) - 1);
  asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
  if (lower == 0) counters[digit] = before + popcount(peers);
  asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
  return before + popcount(lower);
}

CLS_INLINE uint cls_transpose(local cls_squares squares, uint bits) {
#pragma unroll
  for (uint width = 16; width > 0; width /= 2) {  // Swaps the off-diagonal blocks of that width.
    const uint low = ~0u / ((1u << width) + 1);
    uint other;
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(other) : "r"(bits), "r"(width));
    bits = get_local_id(0) & width ? bitselect(bits, other >> width, low) : bitselect(other << width, bits, low);
  }
  return bits;
}

#else
#define CLS_SUB_GROUP (CLS_GROUP_SIZE < 16 ? CLS_GROUP_SIZE : 16)

CLS_INLINE uint cls_count_in_sub_group(local uint* counters, uint digit, int digit_bits) {
  const uint member = 1u << get_local_id(0) % CLS_SUB_GROUP;
  atomic_or(counters + digit, member << 16);  // The members with this digit sign in above the count.
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint peers = counters[digit] >> 16, before = counters[digit] & 0xffff, lower = peers & (member - 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lower == 0) counters[digit] = before + popcount(peers);
  barrier(CLK_LOCAL_MEM_FENCE);
  return before + popcount(lower);
}

CLS_INLINE uint cls_transpose(local cls_squares squares, uint bits) {
  const uint square = get_local_id(0) / CLS_WORD_BITS, own = get_local_id(0) % CLS_WORD_BITS;
  squares[square][own] = bits;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint column = 0;
#pragma unroll
  for (int row = 0; row < CLS_WORD_BITS; ++row) column |= (squares[square][row] >> own & 1) << row;
  return column;
}
#endif
