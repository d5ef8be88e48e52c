// One worker's stable sort of a bucket that fits in its cache.
#include "sort/cpu_bare.cl"

// A stretch of keys and of their payloads.
typedef struct {
  global cls_key* keys;
  global cls_payload* payloads;
} cls_items;

CLS_INLINE cls_items cls_items_at(global cls_key* keys, global cls_payload* payloads, long begin) {
  return (cls_items){keys + begin, CLS_HAS_PAYLOAD ? payloads + begin : 0};
}

// Gives up, with the items still in a stable order, once it has moved more than `budget` of them.
CLS_INLINE bool cls_insertion_sort(cls_items items, long size, long budget, CLS_PARAMS) {
  cls_key largest = 0;
  for (long i = 0; i < size; ++i) {
    const cls_key key = items.keys[i], order = cls_order(key, CLS_ARGS);
    if (order >= largest) {
      largest = order;
      continue;
    }
    cls_payload payload;
    if (CLS_HAS_PAYLOAD) payload = items.payloads[i];
    long to = i;
    CLS_LOOP_HINT(unroll(disable))
    for (; to > 0 && cls_order(items.keys[to - 1], CLS_ARGS) > order; --to) {
      items.keys[to] = items.keys[to - 1];
      if (CLS_HAS_PAYLOAD) items.payloads[to] = items.payloads[to - 1];
    }
    items.keys[to] = key;
    if (CLS_HAS_PAYLOAD) items.payloads[to] = payload;
    if ((budget -= i - to) < 0) return false;
  }
  return true;
}

// Which digit of a key's distance from the bucket's least.
typedef struct {
  cls_key least;
  int shift;
  uint mask;
} cls_field;

CLS_INLINE uint cls_field_of(cls_key key, cls_field field, CLS_PARAMS) {
  return (uint)((cls_key)(cls_order(key, CLS_ARGS) - field.least) >> field.shift) & field.mask;
}

CLS_INLINE void cls_distribute(cls_items from, cls_items to, long size, cls_count* counts, cls_field field,
                               CLS_PARAMS) {
  cls_count position = 0;
  for (uint bin = 0; bin <= field.mask; ++bin) {
    const cls_count count = counts[bin];
    counts[bin] = position;
    position += count;
  }
#pragma unroll 4
  for (long i = 0; i < size; ++i) {
    const cls_key key = from.keys[i];
    const cls_count at = counts[cls_field_of(key, field, CLS_ARGS)]++;
    to.keys[at] = key;
    if (CLS_HAS_PAYLOAD) to.payloads[at] = from.payloads[i];
  }
}

// Sorts by two neighbouring digits: there and back again.
CLS_INLINE void cls_sort_by_two(cls_items home, cls_items away, long size, cls_key least, int shift, int width,
                                CLS_PARAMS) {
  const cls_field low = {least, shift, (1u << width) - 1};
  const cls_field high = {least, min(shift + width, CLS_KEY_BITS - 1), low.mask};
  cls_count low_counts[CLS_BINS], high_counts[CLS_BINS];
  for (uint bin = 0; bin <= low.mask; ++bin) low_counts[bin] = high_counts[bin] = 0;
#pragma unroll 4
  for (long i = 0; i < size; ++i) {
    const cls_key key = home.keys[i];
    ++low_counts[cls_field_of(key, low, CLS_ARGS)];
    ++high_counts[cls_field_of(key, high, CLS_ARGS)];
  }
  cls_distribute(home, away, size, low_counts, low, CLS_ARGS);
  cls_distribute(away, home, size, high_counts, high, CLS_ARGS);
}

// The top two digits in which the keys differ usually tell nearly all of them apart, however wide they are, and
// insertion settles the rest. Where that proves slow, every digit is sorted, from the lowest.
CLS_INLINE void cls_sort_bucket(cls_items home, cls_items away, long size, CLS_PARAMS) {
  cls_key least = (cls_key)-1, most = 0, falls = 0;
  for (long i = 1; i < size; ++i) {
    const cls_key earlier = cls_order(home.keys[i - 1], CLS_ARGS), order = cls_order(home.keys[i], CLS_ARGS);
    least = min(least, min(earlier, order));
    most = max(most, max(earlier, order));
    falls |= order < earlier;
  }
  if (!falls || cls_sort_if_bare(home.keys, away.keys, size, least, most, CLS_ARGS)) return;
  const int bits = CLS_KEY_BITS - clz((cls_key)(most - least));
  const int width = min(min((bits + 1) / 2, (int)(64 - clz(size)) / 2 + 4), CLS_DIGIT_BITS);
  const int top = max(bits - 2 * width, 0);
  bool is_guess = top > 0;
  for (int shift = top; shift < bits;) {
    cls_sort_by_two(home, away, size, least, shift, width, CLS_ARGS);
    if (is_guess && cls_insertion_sort(home, size, 2 * size, CLS_ARGS)) return;
    shift = is_guess ? 0 : shift + 2 * width;
    is_guess = false;
  }
}
