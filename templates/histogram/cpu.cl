// A histogram on a CPU. Each worker adds a share of the indices into a table of its own, and a second launch adds up
// the tables in order. If the bins are too many for that, several workers take the same share, each for a *window* of
// them. A table has `copies` sums for each bin, which the indices take in turn, so that a common bin does not wait for
// its own last store. A last bin takes what is left out. The prelude supplies CLS_SUM, the type of the sums.
#include "block/fetch_cpu.cl"
#include "histogram/common.cl"

#define CLS_BATCH 32
#define CLS_BATCHES 4  // At once, so that the slots' stores have landed before they are loaded.

typedef CLS_SUM cls_sum;

// Floats are summed in shares that do not depend on the number of cores, nor on a counted view's capacity.
CLS_INLINE long cls_shares(long least_share, long most_shares, CLS_PARAMS) {
  return clamp(cls_n / least_share, 1L, most_shares);
}

CLS_INLINE void cls_add_weight(global cls_sum* table, uint slot, cls_weight weight) {
  for (int lane = 0; lane < CLS_LIVE_LANES; ++lane) table[(ulong)slot * CLS_LANES + lane] += weight.lanes[lane];
}

CLS_INLINE uint cls_slot_of(uint bin, uint turn, uint first_bin, uint width, uint copies) {
  return min(bin - first_bin, width) * copies + (turn & (copies - 1));
}

// Side by side, so that no search waits for its own loads.
CLS_INLINE void cls_settle_batch(const cls_sample* samples, uint* bins, CLS_PARAMS) {
  uint doubts[CLS_BATCH], most = 0;
  for (int k = 0; k < CLS_BATCH; ++k) {
    const cls_guess guess = cls_within_edges(cls_guess_bin(samples[k], CLS_ARGS), CLS_ARGS);
    bins[k] = guess.first;
    most = max(most, doubts[k] = guess.doubt);
  }
  for (; most > 1; most -= most / 2) {
    CLS_LOOP_HINT(unroll(disable))
    for (int k = 0; k < CLS_BATCH; ++k) {
      const cls_guess guess = cls_halve_doubt(samples[k], (cls_guess){bins[k], doubts[k]}, CLS_ARGS);
      bins[k] = guess.first;
      doubts[k] = guess.doubt;
    }
  }
  CLS_LOOP_HINT(unroll(disable))
  for (int k = 0; k < CLS_BATCH; ++k) bins[k] = cls_last_comparison(samples[k], (cls_guess){bins[k], 1}, CLS_ARGS);
}

// The bins are found apart from the additions, so that that vectorises.
CLS_INLINE void cls_find_slots(uint* slots, long first, uint first_bin, uint width, uint copies, CLS_PARAMS) {
  cls_sample samples[CLS_BATCH];
  uint doubts = 0;
  cls_fetch_streams(first, CLS_BATCH, CLS_ARGS);
  CLS_LOOP_HINT(vectorize_width(16))
  for (int k = 0; k < CLS_BATCH; ++k) {
    samples[k] = cls_sample_at(first + k, CLS_ARGS);
    const cls_guess guess = cls_guess_bin(samples[k], CLS_ARGS);
    slots[k] = cls_slot_of(guess.first, k, first_bin, width, copies);
    doubts |= (uint)(guess.doubt != 0) << k;
  }
  if (popcount(doubts) > CLS_BATCH / 4) {
    cls_settle_batch(samples, slots, CLS_ARGS);
    for (int k = 0; k < CLS_BATCH; ++k) slots[k] = cls_slot_of(slots[k], k, first_bin, width, copies);
    doubts = 0;
  }
  for (; doubts != 0; doubts &= doubts - 1) {
    const int k = popcount(~doubts & (doubts - 1));
    const uint bin = cls_settle_bin(samples[k], cls_guess_bin(samples[k], CLS_ARGS), CLS_ARGS);
    slots[k] = cls_slot_of(bin, k, first_bin, width, copies);
  }
}

CLS_INLINE bool cls_are_one_slot(const uint* slots, int count) {
  if (slots[0] != slots[count - 1]) return false;
  uint differences = 0;
  for (int k = 0; k < count; ++k) differences |= slots[k] ^ slots[0];
  return differences == 0;
}

CLS_INLINE void cls_add_batches(global cls_sum* table, long first, uint first_bin, uint width, uint copies,
                                CLS_PARAMS) {
  __attribute__((aligned(64))) uint slots[CLS_BATCHES * CLS_BATCH];
  CLS_LOOP_HINT(unroll(disable))
  for (int k = 0; k < CLS_BATCHES * CLS_BATCH; k += CLS_BATCH)
    cls_find_slots(slots + k, first + k, first_bin, width, copies, CLS_ARGS);
  if (CLS_LANES == 1 && cls_are_one_slot(slots, CLS_BATCHES * CLS_BATCH)) {  // The same additions, in a register.
    cls_sum sum = table[slots[0]];
    CLS_LOOP_HINT(unroll(disable))
    for (int k = 0; k < CLS_BATCHES * CLS_BATCH; ++k) sum += (cls_weight){cls_weight_at(first + k, CLS_ARGS)}.lanes[0];
    table[slots[0]] = sum;
    return;
  }
#pragma unroll 16
  for (int k = 0; k < CLS_BATCHES * CLS_BATCH; ++k)
    cls_add_weight(table, slots[k], (cls_weight){cls_weight_at(first + k, CLS_ARGS)});
}

CLS_KERNEL(1)
void CLS_NAME(sums)(global cls_sum* tables, long table_size, long windows, long width, long copies, long least_share,
                    long most_shares, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long worker = get_global_id(0), share = worker / windows,
             shares = cls_shares(least_share, most_shares, CLS_ARGS);
  if (share >= shares) return;
  global cls_sum* table = tables + worker * table_size;
  for (long k = 0; k < table_size; ++k) table[k] = 0;
  const uint first_bin = worker % windows * width;
  const long end = cls_start + cls_even_share(cls_n, share + 1, shares);
  long i = cls_start + cls_even_share(cls_n, share, shares);
  for (; i + CLS_BATCHES * CLS_BATCH <= end; i += CLS_BATCHES * CLS_BATCH)
    cls_add_batches(table, i, first_bin, width, copies, CLS_ARGS);
  CLS_LOOP_HINT(vectorize(disable) unroll(disable))
  for (; i < end; ++i) {
    const cls_sample sample = cls_sample_at(i, CLS_ARGS);
    const cls_guess guess = cls_guess_bin(sample, CLS_ARGS);
    const uint bin = guess.doubt == 0 ? guess.first : cls_settle_bin(sample, guess, CLS_ARGS);
    cls_add_weight(table, cls_slot_of(bin, 0, first_bin, width, copies), (cls_weight){cls_weight_at(i, CLS_ARGS)});
  }
}

CLS_KERNEL(1)
void CLS_NAME(finish)(global uchar* out, long offset, long accumulates, global const cls_sum* tables, long table_size,
                      long windows, long width, long copies, long least_share, long most_shares, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long shares = cls_shares(least_share, most_shares, CLS_ARGS);
  CLS_FOR_OWN_SHARE(bin, cls_bins) {
    const uint window = windows == 1 ? 0 : (uint)bin / (uint)width;
    global const cls_sum* first = tables + window * table_size + (bin - window * width) * copies * CLS_LANES;
    for (int lane = 0; lane < CLS_LANES; ++lane) {
      cls_sum sum = 0;
      CLS_LOOP_HINT(vectorize(disable) unroll(disable))
      for (long copy = 0; copy < copies; ++copy) {
        CLS_LOOP_HINT(vectorize(disable) unroll(disable))
        for (long share = 0; share < shares; ++share)
          sum += first[share * windows * table_size + copy * CLS_LANES + lane];
      }
      cls_write_cell(out, offset, bin * CLS_LANES + lane, sum, accumulates);
    }
  }
}
