// Onesweep (Adinets and Merrill, 2022). `count` finds, in one reading of the keys, where each bin of each pass begins.
// Then each pass is one `sweep`, in which each bin of each tile looks back for its place among that bin's keys.
// A pass whose digit all keys share is skipped. Look-back counts in 30 bits, so a longer input is cut into *portions*,
// and a pass has a sweep for each.
//
// The launches talk through the words of `control`. The host clears the first two parts, and `count` the third:
//   control[0]           A bit for each pass that must run.
//   from control[1]      A cls_sweep for each portion and pass.
//   from `states_at`     The look-back's states: a `uint` for each tile and bin.
#include "block/look_back_bins.cl"
#include "block/prefetch.cl"
#include "sort/tile.cl"

#define CLS_MOST_PASSES ((CLS_KEY_BITS + CLS_DIGIT_BITS - 1) / CLS_DIGIT_BITS)

typedef struct {
  ulong starts[CLS_BINS];  // Where the portion's keys of each bin go. While `count` runs, how many all portions have.
  uint next_tile;
  uint groups_done;  // Of `count`; only the first sweep's is used.
} cls_sweep;

CLS_INLINE global cls_sweep* cls_sweep_of(global ulong* control, long portion, int pass, CLS_PARAMS) {
  return (global cls_sweep*)(control + 1) + portion * cls_pass_count(CLS_ARGS) + pass;
}

CLS_INLINE global uint* cls_state_of(global ulong* states, long tile, uint bin) {
  return (global uint*)states + tile * CLS_BINS + bin;
}

// Turns a pass's counts into starts. The pass must run unless its first bin that has any keys has them all.
CLS_INLINE void cls_plan_pass(global ulong* control, int pass, local cls_count_group_storage partials, CLS_PARAMS) {
  global ulong* own = cls_sweep_of(control, 0, pass, CLS_ARGS)->starts + get_local_id(0);
  const cls_count count = cls_owns_bin() ? cls_peek(own) : 0, start = cls_count_scan_group(partials, count, CLS_ARGS);
  if (cls_owns_bin()) cls_post(own, start, 1);
  if (start == 0 && count != 0 && count != cls_n) atom_add(control, 1UL << pass);
}

#if CLS_FALLS_BACK
// A group for each pass.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(plan)(global ulong* control, CLS_KERNEL_PARAMS) {
  local cls_count_group_storage partials;
  CLS_ENTER();
  cls_plan_pass(control, cls_group(), partials, CLS_ARGS);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
#endif

// Where the driver orders memory between groups, the last group to finish goes on to plan, which saves a launch.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(count)(global ulong* control, long states_at, CLS_KERNEL_PARAMS) {
  local uint counts[CLS_MOST_PASSES * CLS_BINS], done_before;
  local cls_count_group_storage partials;
  CLS_ENTER();
  const long tiles = cls_tiles(cls_n);
  if (cls_is_spare(tiles)) return;
  const int bin = get_local_id(0), passes = cls_pass_count(CLS_ARGS);
  for (long tile = cls_group(); tile < tiles && cls_owns_bin(); tile += cls_groups())
    *cls_state_of(control + states_at, tile, bin) = 0;
  cls_count_share(counts, cls_first_keys(CLS_ARGS), 0, passes, CLS_ARGS);
  for (int pass = 0; pass < passes && cls_owns_bin(); ++pass) {
    atom_add(cls_sweep_of(control, 0, pass, CLS_ARGS)->starts + bin, (ulong)counts[pass * CLS_BINS + bin]);
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
#if !CLS_FALLS_BACK
  if (bin == 0) done_before = cls_count_in_order(&cls_sweep_of(control, 0, 0, CLS_ARGS)->groups_done);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (done_before + 1 < cls_busy_groups(tiles)) return;
  int pass = 0;
  do {
    cls_plan_pass(control, pass, partials, CLS_ARGS);
    CLS_RECONVERGE();
  } while (++pass < passes);
#endif
  CLS_LEAVE();
}

typedef struct {
  uint ticket;
#if CLS_FALLS_BACK
  int most_missing;       // Of the bins whose look-back has given up; 0 if none has.
  uint counts[CLS_BINS];  // Of the last tile that those miss.
#endif
} cls_sweep_storage;

// How many keys of this work-item's bin the tiles before `index` have; posts that with its own `count`. `first` and
// `keys` are the bin's state and the keys of the portion's first tile.
CLS_INLINE uint cls_in_earlier_tiles(local cls_sweep_storage* shared, global uint* first, global const cls_key* keys,
                                     int index, uint count, uint parity, int pass, CLS_PARAMS) {
  const uint bin = get_local_id(0);
  cls_bin_sum found = {0, cls_owns_bin() ? index : 0};
  for (;;) {
    found = cls_look_back_bin(first, parity, found);
    if (cls_owns_bin() && found.missing == 0)
      cls_post_bin(first + (long)index * CLS_BINS, parity, CLS_UP_TO_TILE, found.sum + count);
#if CLS_FALLS_BACK
    if (found.missing > 0) atomic_max(&shared->most_missing, found.missing);
    if (cls_owns_bin()) shared->counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int late = shared->most_missing - 1;
    if (late < 0) return found.sum;
#pragma unroll 1
    for (int slot = bin; slot < CLS_TILE; slot += CLS_GROUP_SIZE)
      atomic_inc(shared->counts + cls_digit(keys[(long)late * CLS_TILE + slot], pass, CLS_ARGS));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (found.missing == late + 1) found = (cls_bin_sum){found.sum + shared->counts[bin], late};
    if (bin == 0) shared->most_missing = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    return found.sum;
#endif
  }
}

// Takes one of a portion's `tiles`, which begin with `first_tile`, and returns its number among them.
CLS_TILE_FUNCTION int cls_sweep_tile(local cls_sort_storage* tile, local cls_sweep_storage* shared,
                                     global ulong* control, long states_at, long pass, ulong passes, long portion,
                                     long first_tile, long tiles, long tiles_ahead, CLS_PARAMS) {
  const uint bin = get_local_id(0);
  global cls_sweep* sweep = cls_sweep_of(control, portion, pass, CLS_ARGS);
#if CLS_FALLS_BACK
  if (bin == 0) shared->most_missing = 0;
#endif
#if CLS_NEEDS_TICKETS
  if (bin == 0) shared->ticket = atomic_inc(&sweep->next_tile);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int index = shared->ticket;
#else
  const int index = cls_group();
#endif
  const long base = (first_tile + index) * CLS_TILE, later = base + tiles_ahead * CLS_TILE;
  const cls_route route = cls_route_of(pass, passes, CLS_ARGS);
  global uint* state = cls_state_of(control + states_at, first_tile + index, bin);

  cls_held held;
  cls_load_keys(&held, route.keys_from + base, cls_filled(base, cls_n), pass, CLS_ARGS);
  if (tiles_ahead > 0 && later + CLS_TILE <= cls_n) {
    CLS_PREFETCH_TILE(route.keys_from + later);
    if (CLS_HAS_PAYLOAD && route.payloads_from) CLS_PREFETCH_TILE(route.payloads_from + later);
  }
  const uint count = cls_count_digits(tile->shared.counters, held.marks);
  if (cls_owns_bin()) cls_post_bin(state, route.number, CLS_OF_TILE, count);
  const uint first_slot = cls_sort_tile(tile, &held, count, route, base, CLS_ARGS);

  const cls_count start = cls_owns_bin() ? sweep->starts[bin] : 0;
  const uint before =
      cls_in_earlier_tiles(shared, cls_state_of(control + states_at, first_tile, bin),
                           route.keys_from + first_tile * CLS_TILE, index, count, route.number, pass, CLS_ARGS);
  if (cls_owns_bin()) {
    tile->offsets[bin] = start + before - first_slot;
    if (index + 1 == (int)tiles && base + CLS_TILE < cls_n) {  // The next portion goes on from here.
      cls_sweep_of(control, portion + 1, pass, CLS_ARGS)->starts[bin] = start + before + count;
    }
  }
  cls_write_tile(tile, &held, base, route, pass, CLS_ARGS);
  return index;
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(sweep)(global ulong* control, long states_at, long pass, long portion, long first_tile, long end_tile,
                     long tiles_ahead, CLS_KERNEL_PARAMS) {
  local cls_sort_storage tile;
  local cls_sweep_storage shared;
  CLS_ENTER();
  const ulong passes = max(control[0], 1UL);  // If all keys are equal, the first pass copies them.
  const long tiles = CLS_IS_COUNTED ? min(cls_tiles(cls_n), end_tile) - first_tile : cls_groups();
  if (!(passes >> pass & 1) || cls_is_spare(tiles)) return;
  int index;
  do {
    index = cls_sweep_tile(&tile, &shared, control, states_at, pass, passes, portion, first_tile, tiles, tiles_ahead,
                           CLS_ARGS);
  } while (cls_takes_another(index, tiles));
  CLS_LEAVE();
}
