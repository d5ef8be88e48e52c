// A work-group's sum, in local memory. A digit is two words, so that atomics of 32 bits can add to it, and has
// CLS_COPIES copies in different banks.
#include "exact/own.cl"

#define CLS_CELLS (CLS_DIGITS * CLS_COPIES)

typedef struct {
  long totals[CLS_DIGITS];
  uint lows[CLS_CELLS], highs[CLS_CELLS];
  uint facts;
} cls_table;

// A work-item's way to it.
typedef struct {
  local cls_table* table;
  uint facts;
  int load;
} cls_shared_sum;

// It can be used after a barrier.
CLS_INLINE void cls_clear_table(local cls_table* table) {
  for (int cell = get_local_id(0); cell < CLS_CELLS; cell += CLS_GROUP_SIZE) table->lows[cell] = table->highs[cell] = 0;
  if (get_local_id(0) == 0) table->facts = 0;
}

CLS_INLINE uint cls_own_cell(uint digit) { return digit * CLS_COPIES + (uint)get_local_id(0) % CLS_COPIES; }

// Each addition sees its own carry, so their order does not matter.
CLS_INLINE void cls_add_to_digit(local cls_table* table, uint digit, long value) {
  const ulong sum = value + atomic_add(table->lows + cls_own_cell(digit), (uint)value);
  atomic_add(table->highs + cls_own_cell(digit), (uint)(sum >> 32));
}

CLS_INLINE void cls_shared_cover(cls_shared_sum* sum, uint least, uint most) {}

CLS_INLINE void cls_shared_deposit(cls_shared_sum* sum, int piece, uint place) {
  cls_add_to_digit(sum->table, place / CLS_DIGIT_BITS, (long)piece * (1 << place % CLS_DIGIT_BITS));
}

// Moves up the high words of this work-item's copies, and with them all that it has put there. So no barrier is needed.
CLS_INLINE void cls_shared_carry(cls_shared_sum* sum) {
  const int word = 32 / CLS_DIGIT_BITS;
  CLS_PLAIN_LOOP
  for (int digit = 0; digit + word < CLS_DIGITS; ++digit)
    cls_add_to_digit(sum->table, digit + word, (int)atomic_xchg(sum->table->highs + cls_own_cell(digit), 0));
}

#define CLS_PREFIX cls_shared
#include "exact/run.cl"
#undef CLS_PREFIX

// The group adds consecutive terms to the `sum` of work-item 0. Two barriers; after one more the table is clear again.
CLS_INLINE void cls_add_together(cls_own_sum* sum, local cls_table* table, long first, long count, CLS_PARAMS) {
  const int id = get_local_id(0);
  cls_shared_sum shared = {table, 0, 0};
  cls_shared_add_run(&shared, first + id, CLS_GROUP_SIZE, cls_divide_up(count - id, CLS_GROUP_SIZE), CLS_ARGS);
  if (shared.facts != 0) atomic_or(&table->facts, shared.facts);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int digit = id; digit < CLS_DIGITS; digit += CLS_GROUP_SIZE) {
    ulong total = 0;
    for (int copy = 0; copy < CLS_COPIES; ++copy) {
      const int cell = digit * CLS_COPIES + (digit + copy) % CLS_COPIES;
      total += upsample(table->highs[cell], table->lows[cell]);
      table->lows[cell] = table->highs[cell] = 0;
    }
    table->totals[digit] = total;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id > 0) return;
  CLS_PLAIN_LOOP
  for (int digit = 0; digit < CLS_DIGITS; ++digit) cls_own_add_digit(sum, digit, table->totals[digit]);
  sum->facts |= table->facts;
  table->facts = 0;
}
