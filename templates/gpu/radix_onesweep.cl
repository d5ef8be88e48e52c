// Onesweep (Adinets and Merrill, 2022): count all digits at once, then one launch for each pass, in which each bin of
// each tile looks back for its place. The counts also show which digits all keys share, and those passes are skipped.
//
// The `book` starts out zero. It has the passes that run, a ledger for each pass of each portion, then the states.
#define CLS_MOST_PASSES ((CLS_KEY_BITS + CLS_DIGIT_BITS - 1) / CLS_DIGIT_BITS)

typedef struct {
  ulong starts[CLS_BINS];  // First the counts; then where the portion's keys of each bin begin.
  uint ticket;
  uint finished;  // In the first ledger: the groups that have counted.
} cls_ledger;

CLS_INLINE global cls_ledger* cls_ledger_of(global ulong* book, long portion, int pass, CLS_PARAMS) {
  return (global cls_ledger*)(book + 1) + portion * cls_pass_count(CLS_ARGS) + pass;
}

// A bin's state has two bits of status above a count, which is why a launch takes at most 2^30 - 1 keys, a portion.
// Every other pass inverts the top bit, so what the pass before left behind reads as nothing yet.
#define CLS_OF_TILE (1u << 30)
#define CLS_UP_TO_TILE (2u << 30)

// Turns a pass's counts into starts, and notes the pass if the keys differ in its digit.
CLS_INLINE void cls_plan_pass(global ulong* book, int pass, local cls_partial* partials, CLS_PARAMS) {
  global ulong* own = cls_ledger_of(book, 0, pass, CLS_ARGS)->starts + get_local_id(0);
  const cls_value count = cls_owns_bin() ? cls_peek(own) : 0, start = cls_scan_group(partials, count, CLS_ARGS);
  if (cls_owns_bin()) cls_post(own, start);
  if (start == 0 && count != 0 && count != cls_n) atom_add(book, 1UL << pass);  // Only one bin can be the first.
}

// The last group to finish goes on to plan, which saves a launch.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(count)(global ulong* book, CLS_KERNEL_PARAMS) {
  local uint counts[CLS_MOST_PASSES * CLS_BINS], finished_before;
  local cls_partial partials[CLS_GROUP_SIZE];
  CLS_ENTER();
  const int bin = get_local_id(0), passes = cls_pass_count(CLS_ARGS);
  cls_count_share(counts, cls_first_keys(CLS_ARGS), 0, passes, CLS_ARGS);
  for (int pass = 0; pass < passes && cls_owns_bin(); ++pass) {
    atom_add(cls_ledger_of(book, 0, pass, CLS_ARGS)->starts + bin, (ulong)counts[pass * CLS_BINS + bin]);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (bin == 0) finished_before = cls_count_in_order(&cls_ledger_of(book, 0, 0, CLS_ARGS)->finished);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (finished_before + 1 < cls_groups()) return;
  int pass = 0;
  do {
    cls_plan_pass(book, pass, partials, CLS_ARGS);
    CLS_RECONVERGE();
  } while (++pass < passes);
  CLS_LEAVE();
}

// How many keys of this work-item's bin the `earlier` tiles of the portion hold. Reads CLS_UNROLL states at a time.
CLS_INLINE uint cls_look_back(global uint* state, int earlier, uint inversion) {
  uint sum = 0;
  while (earlier > 0) {
    uint seen[CLS_UNROLL];
#pragma unroll
    for (int k = 0; k < CLS_UNROLL; ++k) seen[k] = k < earlier ? cls_peek32(state - (k + 1) * CLS_BINS) ^ inversion : 0;
#pragma unroll
    for (int k = 0; k < CLS_UNROLL; ++k) {
      if (seen[k] < CLS_OF_TILE) break;
      sum += seen[k] % CLS_OF_TILE;
      if (seen[k] >= CLS_UP_TO_TILE) return sum;
      state -= CLS_BINS;
      --earlier;
    }
  }
  return sum;
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(sweep)(global ulong* book, long states_at, long pass, long portion, long first_tile, long tiles_ahead,
                     CLS_KERNEL_PARAMS) {
  local cls_tile tile;
  local uint ticket;
  CLS_ENTER();
  const ulong passes = max(book[0], 1UL);  // If all keys are equal, the first pass copies them.
  if (!(passes >> pass & 1)) return;
  const uint bin = get_local_id(0);
  global cls_ledger* ledger = cls_ledger_of(book, portion, pass, CLS_ARGS);
  if (bin == 0) ticket = atomic_inc(&ledger->ticket);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int index = ticket;
  const long base = (first_tile + index) * CLS_TILE, later = base + tiles_ahead * CLS_TILE;
  const cls_route route = cls_route_of(pass, passes, CLS_ARGS);
  global uint* state = (global uint*)(book + states_at) + (first_tile + index) * CLS_BINS + bin;
  const uint inversion = (uint)route.number << 31;

  cls_hand hand;
  cls_load_keys(&hand, route.keys_from + base, cls_filled(base, cls_n), pass, CLS_ARGS);
  if (tiles_ahead > 0 && later + CLS_TILE <= cls_n) {
    CLS_PREFETCH_TILE(route.keys_from + later);
    if (CLS_HAS_PAYLOAD && route.payloads_from) CLS_PREFETCH_TILE(route.payloads_from + later);
  }
  const uint count = cls_rank_keys(&tile, &hand);
  if (cls_owns_bin()) cls_post32(state, (CLS_OF_TILE | count) ^ inversion);
  const uint first_slot = cls_sort_tile(&tile, &hand, count, route, base, CLS_ARGS);

  if (cls_owns_bin()) {
    const cls_value start = ledger->starts[bin];
    const uint before = cls_look_back(state, index, inversion);
    cls_post32(state, (CLS_UP_TO_TILE | (before + count)) ^ inversion);
    tile.offsets[bin] = start + before - first_slot;
    if (index + 1 == (int)cls_groups() && base + CLS_TILE < cls_n) {
      cls_ledger_of(book, portion + 1, pass, CLS_ARGS)->starts[bin] = start + before + count;
    }
  }
  cls_write_tile(&tile, &hand, base, route, pass, CLS_ARGS);
  CLS_LEAVE();
}
