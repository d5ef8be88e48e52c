// What the kernels share that work on tiles of CLS_GROUP_SIZE by CLS_ITEMS slots.
#define CLS_TILE (CLS_GROUP_SIZE * CLS_ITEMS)

// How many slots are filled in the tile that begins at `base`.
CLS_INLINE int cls_filled(long base, long count) { return min(count - base, (long)CLS_TILE); }

// Where a group's share of the indices begins, if they are dealt in whole tiles.
CLS_INLINE long cls_group_share_begin(long count, long group) {
  return cls_share_begin((count + CLS_TILE - 1) / CLS_TILE, group, cls_groups()) * CLS_TILE;
}

// After cls_scan_teams: the result of all work-items before `lane`, which may be CLS_GROUP_SIZE.
CLS_INLINE cls_partial cls_before_lane(local const cls_partial* partials, int lane, CLS_PARAMS) {
  cls_partial before = cls_empty(CLS_ARGS);
  for (int first = 0; first < (CLS_NEEDS_EVEN_LOOPS ? CLS_GROUP_SIZE : lane); first += CLS_TEAM) {
    if (first < lane) before = cls_join_if(first > 0, before, partials[min(first + CLS_TEAM, lane) - 1], CLS_ARGS);
  }
  return before;
}

// Scans one value from each work-item, and returns the result of those before this one's.
CLS_INLINE cls_value cls_scan_group(local cls_partial* partials, cls_value own, CLS_PARAMS) {
  cls_scan_teams(partials, cls_make_partial(own, false), CLS_ARGS);
  return cls_before_lane(partials, get_local_id(0), CLS_ARGS).value;
}

CLS_INLINE cls_value cls_group_total(local const cls_partial* partials, CLS_PARAMS) {
  return cls_before_lane(partials, CLS_GROUP_SIZE, CLS_ARGS).value;
}

// Each work-item brings a bit for each row of the tile; there are at most CLS_WORD_BITS rows. Sets a word for each
// CLS_WORD_BITS slots, with their bits in index order, and ends with a barrier.
CLS_INLINE void cls_order_bits(local uint* words, local cls_squares room, uint rows) {
  const uint lane = get_local_id(0);
  words[lane % CLS_WORD_BITS * CLS_WORDS_IN_ROW + lane / CLS_WORD_BITS] = cls_transpose(room, rows);
  barrier(CLK_LOCAL_MEM_FENCE);
}
