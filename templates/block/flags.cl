// A flag for each slot of a tile, as the bits of words in index order. CLS_ITEMS is at most CLS_WORD_BITS.
// Local memory: a word for each work-item, and the squares. Barriers: up to two, of which one ends the function.
#include "base/vendor_sub_groups.cl"

#define CLS_WORD_BITS (CLS_GROUP_SIZE < 32 ? CLS_GROUP_SIZE : 32)
#define CLS_WORDS_IN_ROW (CLS_GROUP_SIZE / CLS_WORD_BITS)

// Each CLS_WORD_BITS neighbours hold the rows of a square of bits, and get its columns.
#if CLS_HAS_SHUFFLES && CLS_SUB_GROUP >= CLS_WORD_BITS
typedef uint cls_squares[1];

CLS_INLINE uint cls_transpose(local cls_squares unused, uint bits) {
#pragma unroll
  for (uint width = CLS_WORD_BITS / 2; width > 0; width /= 2) {  // Swaps the off-diagonal blocks of that width.
    const uint low = ~0u / ((1u << width) + 1), other = cls_shuffle_xor(bits, width);
    bits = get_local_id(0) & width ? bitselect(bits, other >> width, low) : bitselect(other << width, bits, low);
  }
  return bits;
}
#else
typedef uint cls_squares[CLS_WORDS_IN_ROW][CLS_WORD_BITS];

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

// Each work-item brings a bit for each of its `rows`. Sets a word for each CLS_WORD_BITS slots.
CLS_INLINE void cls_order_flags(local uint* words, local cls_squares squares, uint rows) {
  const uint id = get_local_id(0);
  words[id % CLS_WORD_BITS * CLS_WORDS_IN_ROW + id / CLS_WORD_BITS] = cls_transpose(squares, rows);
  barrier(CLK_LOCAL_MEM_FENCE);
}
