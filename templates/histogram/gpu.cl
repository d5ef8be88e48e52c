// A histogram on a GPU. Each group adds a share of the indices into a *table* of CLS_CAPACITY words of local memory,
// and then that to the totals of all. There are two kinds of table.
// - A *window* holds some consecutive cells. If there are several windows, neighbouring groups take the same share, and
//   read it from the cache. If there is room, neighbouring work-items have copies of their own, in different banks.
// - A *hashed* table gives each slot to the first cell that asks for it, and the other cells go straight to global
//   memory. So a cell that is common enough to jam the atomics there nearly always has a slot.
#include "block/tile.cl"
#include "histogram/totals.cl"

#define CLS_NO_CELL UINT_MAX

typedef struct {
  cls_goal goal;
  int is_hashed;
  uint first, width;  // The cells that it takes.
  uint copies;        // A power of two.
  local uint* words;  // A plane for each word of a total. In a hashed table, one more has the slots' cells.
  global uint* totals;
  global const uint* scales;
} cls_table;

CLS_INLINE uint cls_plane(cls_table table) { return CLS_CAPACITY / (cls_words_for(table.goal) + table.is_hashed); }
CLS_INLINE local uint* cls_owners(cls_table table) {
  return table.words + cls_words_for(table.goal) * cls_plane(table);
}

CLS_INLINE void cls_add_to_all(cls_table table, uint cell, cls_wide total) {
#if CLS_WORDS == 2 && defined(cl_khr_int64_base_atomics)  // With no carry, nothing waits for its answer.
  if (total.low != 0) atom_add((global ulong*)table.totals + cell, total.low);
#else
  CLS_DEPOSIT(table.goal, table.totals + (ulong)cell * cls_words_for(table.goal), 1, total)
#endif
}

CLS_INLINE void cls_add_to_table(cls_table table, uint cell, cls_wide total) {
  const uint slot = table.is_hashed
                        ? mul_hi(cell * 0x9e3779b1u, cls_plane(table))
                        : (cell - table.first) * table.copies + ((uint)get_local_id(0) & (table.copies - 1));
  const uint owner = table.is_hashed ? atomic_cmpxchg(cls_owners(table) + slot, CLS_NO_CELL, cell) : cell;
  if (owner == cell || owner == CLS_NO_CELL) {
    CLS_DEPOSIT(table.goal, table.words + slot, cls_plane(table), total)
  } else {
    cls_add_to_all(table, cell, total);
  }
}

// With CLS_MERGES_ROWS, a work-item's successive weights for one bin make one deposit.
CLS_INLINE void cls_add_rows(cls_table table, long first, int rows, CLS_PARAMS) {
  cls_sample samples[CLS_ITEMS];
  cls_weight weights[CLS_ITEMS];
  uint bins[CLS_ITEMS];
  CLS_FOR_ROWS(row)
    if (row < rows) {
      samples[row] = cls_sample_at(first + row * CLS_GROUP_SIZE, CLS_ARGS);
      weights[row].value = cls_weight_at(first + row * CLS_GROUP_SIZE, CLS_ARGS);
    }
  CLS_FOR_ROWS(row)
    if (row < rows) {
      const cls_guess guess = cls_guess_bin(samples[row], CLS_ARGS);
      const bool may_be_ours = CLS_LANES > 1 || guess.first + guess.doubt - table.first < table.width + guess.doubt;
      bins[row] = guess.doubt != 0 && may_be_ours ? cls_settle_bin(samples[row], guess, CLS_ARGS) : guess.first;
    }
  const bool merges = CLS_MERGES_ROWS || table.is_hashed;
#pragma unroll
  for (int lane = 0; lane < CLS_LIVE_LANES; ++lane) {
    cls_wide total = cls_widen(0);
    CLS_FOR_ROWS(row)
      if (row < rows) {
        const uint cell = CLS_LANES == 1 ? bins[row] : min(bins[row], (uint)cls_bins) * CLS_LANES + lane;
        const bool goes_on = merges && row + 1 < rows && bins[(row + 1) % CLS_ITEMS] == bins[row];
        if (cell - table.first < table.width) {
          total = cls_join_totals(table.goal, total,
                                  cls_to_total(table.goal, weights[row].lanes[lane], table.scales + cell));
          if (!goes_on) cls_add_to_table(table, cell, total);
        }
        if (!goes_on) total = cls_widen(0);
      }
  }
}

CLS_INLINE void cls_clear_table(cls_table table) {
  const uint slots = table.is_hashed ? cls_plane(table) : table.width * table.copies;
  for (uint slot = get_local_id(0); slot < slots; slot += CLS_GROUP_SIZE) {
    for (int word = 0; word < cls_words_for(table.goal); ++word) table.words[word * cls_plane(table) + slot] = 0;
    if (table.is_hashed) cls_owners(table)[slot] = CLS_NO_CELL;
  }
}

CLS_INLINE void cls_flush_table(cls_table table) {
  for (uint k = get_local_id(0); k < (table.is_hashed ? cls_plane(table) : table.width); k += CLS_GROUP_SIZE) {
    cls_wide total = cls_widen(0);
    for (uint copy = 0; copy < table.copies; ++copy) {  // Neighbours begin in different banks.
      CLS_READ_TOTAL(own, table.goal, table.words + k * table.copies + ((k + copy) & (table.copies - 1)),
                     cls_plane(table));
      total = cls_join_totals(table.goal, total, own);
    }
    cls_add_to_all(table, table.is_hashed ? cls_owners(table)[k] : table.first + k, total);
  }
}

CLS_INLINE void cls_add_share(cls_table table, long share, long shares, CLS_PARAMS) {
  const long tiles = cls_tiles(cls_n), end = min(cls_even_share(tiles, share + 1, shares) * CLS_TILE, cls_n);
  long base = cls_even_share(tiles, share, shares) * CLS_TILE;
  cls_clear_table(table);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (; base + CLS_TILE <= end; base += CLS_TILE)
    cls_add_rows(table, cls_start + base + get_local_id(0), CLS_ITEMS, CLS_ARGS);
  for (long i = base + get_local_id(0); i < end; i += CLS_GROUP_SIZE) cls_add_rows(table, cls_start + i, 1, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_flush_table(table);
  CLS_RECONVERGE();
}

// A hashed table is one window of all the cells. `offset` is in words.
#define CLS_TABLE_KERNEL(name, goal, is_hashed)                                                                 \
  CLS_KERNEL(CLS_GROUP_SIZE)                                                                                    \
  void name(global uint* totals, long offset, global const uint* scales, long windows, long width, long copies, \
            CLS_KERNEL_PARAMS) {                                                                                \
    local uint words[CLS_CAPACITY];                                                                             \
    CLS_ENTER();                                                                                                \
    if (cls_is_spare(cls_tiles(cls_n) * windows)) return;                                                       \
    const uint group = cls_group(), first = is_hashed ? 0 : group % (uint)windows * width;                      \
    const cls_table table = {                                                                                   \
        goal,  is_hashed,       first, min(width, cls_cells(CLS_ARGS) - first), is_hashed ? 1 : copies,         \
        words, totals + offset, scales};                                                                        \
    cls_add_share(table, group / (uint)windows, (uint)cls_groups() / (uint)windows, CLS_ARGS);                  \
    CLS_LEAVE();                                                                                                \
  }

CLS_TABLE_KERNEL(CLS_NAME(sums), CLS_SUMS, false)
CLS_TABLE_KERNEL(CLS_NAME(hashed_sums), CLS_SUMS, true)
#if CLS_SUMS_FLOATS
CLS_TABLE_KERNEL(CLS_NAME(scales), CLS_SCALES, false)
CLS_TABLE_KERNEL(CLS_NAME(hashed_scales), CLS_SCALES, true)
#endif
