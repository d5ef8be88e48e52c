// Ranks the flagged slots of a tile in index order, by a scan of the counts of their words.
// Local memory: up to four words and a count for each work-item. Barriers: those of block/flags.cl and block/scan.cl.
#include "block/count.cl"
#include "block/flags.cl"
#define CLS_PREFIX cls_count
#include "block/scan.cl"
#undef CLS_PREFIX

typedef struct {
  cls_squares squares;
  uint flags[CLS_GROUP_SIZE];
  uint2 words[CLS_GROUP_SIZE];  // The flags, and how many are set in earlier words.
  cls_count_group_storage partials;
} cls_flag_storage;

// Each work-item brings a bit for each of its `rows`. Returns how many are set in the tile.
CLS_INLINE uint cls_count_flags(local cls_flag_storage* storage, uint rows, CLS_PARAMS) {
  cls_order_flags(storage->flags, storage->squares, rows);
  const uint id = get_local_id(0), word = storage->flags[id];
  const uint before = cls_count_scan_group(storage->partials, popcount(word), CLS_ARGS);
  storage->words[id] = (uint2)(word, before);
  return cls_count_group_total(storage->partials, CLS_ARGS);
}

// After that and one more barrier: how many flagged slots precede this work-item's slot of a row.
CLS_INLINE uint cls_rank_flag(local const cls_flag_storage* storage, int row, bool* is_flagged) {
  const uint id = get_local_id(0), own_bit = 1u << id % CLS_WORD_BITS;
  const uint2 word = storage->words[row * CLS_WORDS_IN_ROW + id / CLS_WORD_BITS];
  *is_flagged = word.x & own_bit;
  return word.y + popcount(word.x & (own_bit - 1));
}
