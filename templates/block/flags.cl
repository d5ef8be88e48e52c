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
#if CLS_WORD_BITS == 32
typedef uint cls_column;
#elif CLS_WORD_BITS == 16
typedef ushort cls_column;
#else
typedef uchar cls_column;
#endif

// Eight columns share a *band* of eight words. Its word k has their bytes from the rows k, k + 8 and so on, so that one
// shift and one mask move a bit of each of those rows.
typedef cls_column cls_squares[CLS_WORDS_IN_ROW][sizeof(cls_column)][8] __attribute__((aligned(16)));

CLS_INLINE uint cls_transpose(local cls_squares squares, uint bits) {
  const uint square = get_local_id(0) / CLS_WORD_BITS, own = get_local_id(0) % CLS_WORD_BITS;
#pragma unroll
  for (int band = 0; band < (int)sizeof(cls_column); ++band)
    ((local uchar*)&squares[square][band][own % 8])[own / 8] = bits >> 8 * band;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint column = 0;
#pragma unroll
  for (int k = 0; k < (CLS_WORD_BITS < 8 ? CLS_WORD_BITS : 8); ++k)
    column |= (squares[square][own / 8][k] >> own % 8 & 0x01010101u) << k;
  return column;
}
#endif

// Each work-item brings a bit for each of its `rows`. Sets a word for each CLS_WORD_BITS slots.
CLS_INLINE void cls_order_flags(local uint* words, local cls_squares squares, uint rows) {
  const uint id = get_local_id(0);
  words[id % CLS_WORD_BITS * CLS_WORDS_IN_ROW + id / CLS_WORD_BITS] = cls_transpose(squares, rows);
  barrier(CLK_LOCAL_MEM_FENCE);
}
