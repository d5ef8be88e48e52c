// A work-group's part of a radix pass: it sorts one tile by the digit in local memory, so that each bin's keys leave
// as one run.
#include "block/load.cl"
#include "block/rank_digits.cl"
#include "block/store.cl"
#include "sort/common.cl"

// What follows a key through local memory. A wide payload would shorten the tile, so with CLS_GATHERS that is only its
// place in the tile, and the payload is then fetched from there.
#if CLS_GATHERS
typedef ushort cls_follower;
#else
typedef cls_payload cls_follower;
#endif

typedef struct {
  union {  // One after the other, so that a tile can be long, and its runs with it.
    cls_digit_counters counters;
    cls_key keys[CLS_TILE];
    cls_follower followers[CLS_HAS_PAYLOAD ? CLS_TILE : 1];
  } shared;
  cls_count offsets[CLS_BINS];  // What turns a slot of that bin into its index in the destination.
  cls_count_group_storage partials;
} cls_sort_storage;

// A work-item's keys. A mark is first the digit, and once that is ranked, the slot.
typedef struct {
  cls_key keys[CLS_ITEMS];
  cls_follower followers[CLS_ITEMS];
  uint marks[CLS_ITEMS];
} cls_held;

// Places past the end join the last bin, and so stay behind every key.
CLS_INLINE void cls_load_keys(cls_held* held, global const cls_key* keys, int filled, int pass, CLS_PARAMS) {
  keys += cls_first_place();
  if (filled == CLS_TILE) {
    CLS_LOAD(held->keys, CLS_SUB_GROUP, keys[ahead])
    CLS_FOR_ROWS(row) held->marks[row] = cls_digit(held->keys[row], pass, CLS_ARGS);
  } else {
    CLS_FOR_ROWS(row) {
      const bool exists = cls_first_place() + row * CLS_SUB_GROUP < filled;
      held->keys[row] = exists ? keys[row * CLS_SUB_GROUP] : 0;
      held->marks[row] = exists ? cls_digit(held->keys[row], pass, CLS_ARGS) : CLS_BINS - 1;
    }
  }
}

CLS_INLINE void cls_load_followers(cls_held* held, global const cls_payload* from, long base, int filled) {
#if CLS_GATHERS
  CLS_LOAD(held->followers, CLS_SUB_GROUP, cls_first_place() + ahead)
#else
  const long first = base + cls_first_place();
  if (from && filled == CLS_TILE) {
    CLS_LOAD(held->followers, CLS_SUB_GROUP, from[first + ahead])
  } else {
    CLS_LOAD(held->followers, CLS_SUB_GROUP, cls_payload_at(from, min(first + ahead, base + filled - 1)))
  }
#endif
}

// Takes what cls_count_digits returned, and returns the first slot of that bin.
CLS_INLINE uint cls_sort_tile(local cls_sort_storage* tile, cls_held* held, uint count, cls_route route, long base,
                              CLS_PARAMS) {
  const uint first_slot = cls_rank_digits(tile->shared.counters, tile->partials, held->marks, count, CLS_ARGS);
  CLS_FOR_ROWS(row) tile->shared.keys[held->marks[row]] = held->keys[row];
  if (CLS_HAS_PAYLOAD) cls_load_followers(held, route.payloads_from, base, cls_filled(base, cls_n));
  return first_slot;
}

// Notes the slot's digit above the mark, for the payload that will follow through the same slot.
CLS_INLINE void cls_write_key(local const cls_sort_storage* tile, cls_held* held, int row, cls_route route, int pass,
                              CLS_PARAMS) {
  const int slot = row * CLS_GROUP_SIZE + get_local_id(0);
  const cls_key key = tile->shared.keys[slot];
  const uint digit = cls_digit(key, pass, CLS_ARGS);
  if (!CLS_HAS_PAYLOAD || route.writes_keys) route.keys_to[(cls_count)(tile->offsets[digit] + slot)] = key;
  held->marks[row] |= digit << 16;
}

#if CLS_GATHERS
#define CLS_IN_FLIGHT 8  // The compiler would not move one past a store.

CLS_INLINE void cls_gather_payloads(local const cls_sort_storage* tile, const cls_held* held, cls_route route,
                                    long base, int filled) {
  cls_payload batch[CLS_IN_FLIGHT];
#pragma unroll
  for (int step = 0; step < CLS_ITEMS + CLS_IN_FLIGHT; ++step) {
    const int row = step - CLS_IN_FLIGHT, slot = row * CLS_GROUP_SIZE + get_local_id(0),
              ahead = slot + CLS_IN_FLIGHT * CLS_GROUP_SIZE;
    if (row >= 0 && slot < filled)
      route.payloads_to[(cls_count)(tile->offsets[held->marks[row] >> 16] + slot)] = batch[step % CLS_IN_FLIGHT];
    if (step < CLS_ITEMS && ahead < filled)
      batch[step % CLS_IN_FLIGHT] = route.payloads_from[base + tile->shared.followers[ahead]];
  }
}
#else
CLS_INLINE void cls_write_payload(local const cls_sort_storage* tile, const cls_held* held, int row, cls_route route) {
  const int slot = row * CLS_GROUP_SIZE + get_local_id(0);
  route.payloads_to[(cls_count)(tile->offsets[held->marks[row] >> 16] + slot)] = tile->shared.followers[slot];
}
#endif

// Once the bins' owners have set the offsets.
CLS_INLINE void cls_write_tile(local cls_sort_storage* tile, cls_held* held, long base, cls_route route, int pass,
                               CLS_PARAMS) {
  const int filled = cls_filled(base, cls_n);
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_SCATTER(filled, cls_write_key(tile, held, row, route, pass, CLS_ARGS))
#if CLS_HAS_PAYLOAD
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_FOR_ROWS(row) tile->shared.followers[held->marks[row] & 0xffff] = held->followers[row];
  barrier(CLK_LOCAL_MEM_FENCE);
#if CLS_GATHERS
  cls_gather_payloads(tile, held, route, base, filled);
#else
  CLS_SCATTER(filled, cls_write_payload(tile, held, row, route))
#endif
#endif
  CLS_RECONVERGE();
}

// All of that, where this work-item knows that its bin's keys go on from `next`. Returns how many they are.
CLS_INLINE uint cls_move_tile(local cls_sort_storage* tile, cls_route route, long base, cls_count next, int pass,
                              CLS_PARAMS) {
  cls_held held;
  cls_load_keys(&held, route.keys_from + base, cls_filled(base, cls_n), pass, CLS_ARGS);
  const uint count = cls_count_digits(tile->shared.counters, held.marks);
  const uint first_slot = cls_sort_tile(tile, &held, count, route, base, CLS_ARGS);
  if (cls_owns_bin()) tile->offsets[get_local_id(0)] = next - first_slot;
  cls_write_tile(tile, &held, base, route, pass, CLS_ARGS);
  return count;
}

// Turns a bin's count in each of that many rows into the sum of those before, and puts the total in one more row.
CLS_INLINE void cls_scan_column(global cls_count* column, long shares, local cls_count_group_storage partials,
                                CLS_PARAMS) {
  const long begin = cls_even_share(shares, get_local_id(0), CLS_GROUP_SIZE);
  const long end = cls_even_share(shares, get_local_id(0) + 1, CLS_GROUP_SIZE);
  cls_count sum = 0;
  for (long share = begin; share < end; ++share) sum += column[share * CLS_BINS];
  sum = cls_count_scan_group(partials, sum, CLS_ARGS);
  for (long share = begin; share < end; ++share) {
    const cls_count count = column[share * CLS_BINS];
    column[share * CLS_BINS] = sum;
    sum += count;
  }
  if (get_local_id(0) == CLS_GROUP_SIZE - 1) column[shares * CLS_BINS] = sum;
  CLS_RECONVERGE();
}

// Counts the digits of this group's share of the keys, for `passes` passes from `first_pass` on, in CLS_BINS each.
CLS_INLINE void cls_count_share(local uint* counts, global const cls_key* keys, int first_pass, int passes,
                                CLS_PARAMS) {
  const int id = get_local_id(0);
  for (int bin = id; bin < passes * CLS_BINS; bin += CLS_GROUP_SIZE) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  const long end = min(cls_tiles_share(cls_n, cls_group() + 1), cls_n);
  long base = cls_tiles_share(cls_n, cls_group());
  for (; base + CLS_TILE <= end; base += CLS_TILE) {
    cls_key own[CLS_ITEMS];
    CLS_LOAD(own, CLS_GROUP_SIZE, keys[base + id + ahead])
    for (int k = 0; k < passes; ++k) {
      CLS_FOR_ROWS(row) {
        atomic_inc(counts + k * CLS_BINS + cls_digit(own[row], first_pass + k, CLS_ARGS));
      }
    }
  }
  for (long i = base + id; i < end; i += CLS_GROUP_SIZE) {
    for (int k = 0; k < passes; ++k) atomic_inc(counts + k * CLS_BINS + cls_digit(keys[i], first_pass + k, CLS_ARGS));
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}
