// A work-group's selection from one tile. Each work-item tests the slot `row * CLS_GROUP_SIZE + lane` of each row and
// keeps a bit for each. Transposed, those make words whose bits are in index order, and a scan of the words' counts
// places every element with no help from the vendor. CLS_ITEMS is at most CLS_WORD_BITS.

typedef struct {
  cls_element elements[CLS_TILE];  // The kept ones, then for a partition the rejected ones.
  cls_squares squares;
  uint bits[CLS_GROUP_SIZE];
  uint2 words[CLS_GROUP_SIZE];  // The bits, and how many are set in earlier words.
  cls_partial partials[CLS_GROUP_SIZE];
} cls_tile;

// Loads this work-item's elements. If `tests`, returns the rows whose elements are kept.
CLS_INLINE uint cls_read_rows(cls_element* elements, long base, bool tests, CLS_PARAMS) {
  const long first = base + get_local_id(0);
  uint rows = 0;
  if (cls_is_plain_stretch(base, CLS_TILE, CLS_ARGS)) {
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) elements[row] = cls_element_at(first + row * CLS_GROUP_SIZE, CLS_ARGS);
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) {
      if (tests && cls_test(first + row * CLS_GROUP_SIZE, CLS_ARGS)) rows |= 1u << row;
    }
  } else {
    const int left = cls_filled(base, cls_n) - (int)get_local_id(0);
#pragma unroll
    for (int row = 0; row < CLS_ITEMS; ++row) {
      elements[row] = cls_element_at(row * CLS_GROUP_SIZE < left ? first + row * CLS_GROUP_SIZE : base, CLS_ARGS);
    }
    const int filled_rows = (left + CLS_GROUP_SIZE - 1) / CLS_GROUP_SIZE;
#pragma unroll 4
    for (int row = 0; row < filled_rows; ++row) {
      if (tests && cls_keeps(first + row * CLS_GROUP_SIZE, CLS_ARGS)) rows |= 1u << row;
    }
  }
  return rows;
}

// Returns how many elements the tile keeps. The words may be read after one more barrier.
CLS_INLINE uint cls_count_tile(local cls_tile* tile, uint rows, CLS_PARAMS) {
  cls_order_bits(tile->bits, tile->squares, rows);
  const uint lane = get_local_id(0), word = tile->bits[lane];
  const uint before = cls_scan_group(tile->partials, popcount(word), CLS_ARGS);
  tile->words[lane] = (uint2)(word, before);
  return cls_group_total(tile->partials, CLS_ARGS);
}

CLS_INLINE void cls_pack_tile(local cls_tile* tile, const cls_element* elements, uint kept) {
  const uint lane = get_local_id(0), own_bit = 1u << lane % CLS_WORD_BITS;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int row = 0; row < CLS_ITEMS; ++row) {
    const uint2 word = tile->words[row * CLS_WORDS_IN_ROW + lane / CLS_WORD_BITS];
    const uint before = word.y + popcount(word.x & (own_bit - 1));
    if (CLS_PARTITION) {
      tile->elements[word.x & own_bit ? before : kept + row * CLS_GROUP_SIZE + lane - before] = elements[row];
    } else if (word.x & own_bit) {
      tile->elements[before] = elements[row];
    }
  }
}

CLS_INLINE void cls_write_out(global cls_element* out, local const cls_element* elements, int count) {
#pragma unroll 4
  for (int slot = get_local_id(0); slot < count; slot += CLS_GROUP_SIZE) out[slot] = elements[slot];
}

// `before` is how many elements the earlier tiles keep.
CLS_INLINE void cls_write_tile(local const cls_tile* tile, long base, long before, int kept, CLS_PARAMS) {
  cls_write_out(cls_kept + before, tile->elements, kept);
  if (CLS_PARTITION)
    cls_write_out(cls_rejected + (base - before), tile->elements + kept, cls_filled(base, cls_n) - kept);
  if (get_local_id(0) == 0 && base + CLS_TILE >= cls_n) *cls_count = before + kept;
}
