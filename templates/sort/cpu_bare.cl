// Quicker sorts for a bucket of *bare* keys: those that have no payload, and that can be told from their orders. Equal
// ones are then alike, so the sort need not be stable, and may make them anew.
#include "sort/common.cl"

#define CLS_MOST_VALUES (8 * CLS_BINS)
#define CLS_MOST_GROUPS (16 * CLS_BINS)
#define CLS_MOST_GROUPED min(2 * CLS_MOST_GROUPS, 65536)  // Places have 16 bits.
#define CLS_LONGEST_GROUP 9  // That is sure to lie within a window of 16, if one begins at every eighth place.

typedef CLS_PREFIXED(CLS_KEY, 16) cls_keys;

// Of the keys with orders from `least` to `most`.
CLS_INLINE bool cls_are_bare(cls_key least, cls_key most, CLS_PARAMS) {
  const cls_key zero = CLS_SIGN ^ (cls_key)cls_flip, nan = ~(cls_key)cls_flip;
  const bool has_twins = CLS_FRACTION_BITS && ((least <= zero && zero <= most) || least == nan || most == nan);
  return !CLS_HAS_PAYLOAD && cls_key_bits == CLS_KEY_BITS && !has_twins;
}

CLS_INLINE cls_key cls_bare_key(cls_key order, CLS_PARAMS) {
  const cls_key code = order ^ (cls_key)cls_flip;
  return !CLS_FRACTION_BITS ? code : code >= CLS_SIGN ? code - CLS_SIGN : -code;
}

// For keys whose orders are among the `values` from `least` on: counts each, and writes it that often.
CLS_INLINE void cls_sort_by_counting(global cls_key* keys, long size, cls_key least, int values, CLS_PARAMS) {
  cls_count counts[CLS_MOST_VALUES];
  for (int value = 0; value < values; ++value) counts[value] = 0;
#pragma unroll 4
  for (long i = 0; i < size; ++i) ++counts[(cls_key)(cls_order(keys[i], CLS_ARGS) - least)];
  for (long value = 0, begin = 0; value < values; begin += counts[value++]) {
    const cls_key key = cls_bare_key(least + value, CLS_ARGS);
    const long end = begin + counts[value];
    long i = begin;
    if (end + 16 <= size) {  // Later values overwrite the excess, and most need no second turn.
      CLS_LOOP_HINT(unroll(disable))
      do vstore16((cls_keys)key, 0, keys + i);
      while ((i += 16) < end);
    }
    CLS_PLAIN_LOOP
    for (; i < end; ++i) keys[i] = key;
  }
}

// One step of a bitonic network. Of two lanes that differ in just `bits`, that with the `top` one takes the larger key.
CLS_INLINE cls_keys cls_exchange(cls_keys keys, cls_key bits, cls_key top) {
  const cls_keys lanes = (cls_keys)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  // Not by `shuffle`, which is slow on PoCL 7, nor by a swizzle, which Oclgrind takes for uninitialised.
  const union {
    cls_keys all;
    cls_key at[16];
  } own = {keys};
#define CLS_FOUR_PARTNERS(lane) \
  own.at[lane ^ bits], own.at[(lane + 1) ^ bits], own.at[(lane + 2) ^ bits], own.at[(lane + 3) ^ bits]
  const cls_keys partners =
      (cls_keys)(CLS_FOUR_PARTNERS(0), CLS_FOUR_PARTNERS(4), CLS_FOUR_PARTNERS(8), CLS_FOUR_PARTNERS(12));
  const cls_keys smaller = keys < partners ? keys : partners, larger = keys < partners ? partners : keys;
  return (lanes & top) != (cls_key)0 ? larger : smaller;
}

// Sorts every stretch of `length` lanes, given that its halves are in order.
CLS_INLINE cls_keys cls_merge_lanes(cls_keys keys, int length) {
  keys = cls_exchange(keys, length - 1, length / 2);
#pragma unroll
  for (int bit = 4; bit > 0; bit /= 2) keys = 4 * bit <= length ? cls_exchange(keys, bit, bit) : keys;
  return keys;
}

CLS_INLINE cls_keys cls_sort_lanes(cls_keys keys) {
#pragma unroll
  for (int length = 2; length <= 16; length *= 2) keys = cls_merge_lanes(keys, length);
  return keys;
}

CLS_INLINE void cls_insert_each(global cls_key* numbers, int begin, int end) {
  CLS_LOOP_HINT(unroll(disable))
  for (int i = begin + 1; i < end; ++i) {
    const cls_key number = numbers[i];
    int to = i;
    CLS_LOOP_HINT(unroll(disable))
    for (; to > begin && numbers[to - 1] > number; --to) numbers[to] = numbers[to - 1];
    numbers[to] = number;
  }
}

// Sorts numbers that are out of order only within groups of at most CLS_LONGEST_GROUP.
CLS_INLINE void cls_sort_windows(global cls_key* numbers, int size) {
  const int windows = size / 16;
  CLS_LOOP_HINT(unroll(disable))
  for (int k = 0; k < windows; ++k) vstore16(cls_sort_lanes(vload16(k, numbers)), k, numbers);
  CLS_LOOP_HINT(unroll(disable))
  for (int k = 0; k < windows - 1; ++k) vstore16(cls_merge_lanes(vload16(k, numbers + 8), 16), k, numbers + 8);
  cls_insert_each(numbers, max(16 * windows - 8, 0), size);
}

// One pass by the top bits makes *groups* of two or three keys, and networks in vector registers sort those. Gives up,
// with the keys as they were, if they crowd into long groups.
CLS_INLINE bool cls_sort_by_groups(global cls_key* keys, global cls_key* spare, int size, cls_key least, cls_key most,
                                   CLS_PARAMS) {
  const cls_key range = most - least;
  int shift = 0;
  while (range >> shift >= (uint)min(size * 5 / 8, CLS_MOST_GROUPS)) ++shift;
  const int groups = (range >> shift) + 1;
  ushort places[CLS_MOST_GROUPS];
  for (int group = 0; group < groups; ++group) places[group] = 0;
  CLS_LOOP_HINT(interleave_count(1) unroll(disable))
  for (int i = 0; i < size; ++i) spare[i] = cls_order(keys[i], CLS_ARGS) - least;
#pragma unroll 4
  for (long i = 0; i < size; ++i) ++places[spare[i] >> shift];

  ushort2 long_groups[CLS_BINS];  // The start and the length of each.
  long long_count = 0, budget = 4 * size;
  uint place = 0;
#pragma unroll 4
  for (long group = 0; group < groups; ++group) {
    const uint length = places[group];
    if (length > CLS_LONGEST_GROUP) {
      if ((budget -= (long)length * length) < 0 || long_count == CLS_BINS) return false;
      long_groups[long_count++] = (ushort2)(place, length);
    }
    places[group] = place;
    place += length;
  }
#pragma unroll 4
  for (long i = 0; i < size; ++i) {
    const cls_key distance = spare[i];
    keys[places[distance >> shift]++] = distance;
  }

  cls_sort_windows(keys, size);
  CLS_LOOP_HINT(unroll(disable))
  for (int k = 0; k < long_count; ++k) cls_insert_each(keys, long_groups[k].x, long_groups[k].x + long_groups[k].y);
  CLS_LOOP_HINT(interleave_count(1) unroll(disable))
  for (int i = 0; i < size; ++i) keys[i] = cls_bare_key(keys[i] + least, CLS_ARGS);
  return true;
}

// Returns whether it has sorted the keys. Few processors compare vectors of 64-bit numbers quickly.
CLS_INLINE bool cls_sort_if_bare(global cls_key* keys, global cls_key* spare, long size, cls_key least, cls_key most,
                                 CLS_PARAMS) {
  if (!cls_are_bare(least, most, CLS_ARGS)) return false;
  if ((ulong)(most - least) < (ulong)min(size, (long)CLS_MOST_VALUES)) {
    cls_sort_by_counting(keys, size, least, most - least + 1, CLS_ARGS);
    return true;
  }
  return CLS_KEY_BITS <= 32 && size >= 16 && size <= CLS_MOST_GROUPED &&
         cls_sort_by_groups(keys, spare, size, least, most, CLS_ARGS);
}
