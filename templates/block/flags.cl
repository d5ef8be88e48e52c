// A flag for each slot of a tile, as the bits of words in index order. CLS_ITEMS is at most CLS_WORD_BITS.
// Local memory: a word for each work-item, and the squares. Barriers: up to two, of which one ends the function.
#include "base/vendor_sub_groups.cl"

// Each work-item brings a bit for each of its `rows`. Sets a word for each CLS_WORD_BITS slots.
CLS_INLINE void cls_order_flags(local uint* words, local cls_squares squares, uint rows) {
  const uint id = get_local_id(0);
  words[id % CLS_WORD_BITS * CLS_WORDS_IN_ROW + id / CLS_WORD_BITS] = cls_transpose(squares, rows);
  barrier(CLK_LOCAL_MEM_FENCE);
}
