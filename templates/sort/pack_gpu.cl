// A work-group sorts a pack, which is one tile, by a bitonic network that stops at the size of the pack's class.
// A work-item holds the CLS_ITEMS slots that differ only in CLS_STEPS neighbouring bits, a *view*, and takes the steps
// of those bits in registers. Every comparator points up: a run that must fall is held with its bits inverted.
#include "block/bitonic.cl"
#include "block/load.cl"
#include "sort/pack_entries.cl"

#define CLS_VIEWS ((CLS_PACK_BITS + CLS_STEPS - 1) / CLS_STEPS)
#define CLS_PADDED(slot) ((slot) + ((slot) >> CLS_STEPS))  // No view then meets a bank twice.

typedef struct {
  cls_entry entries[CLS_PADDED(CLS_PACK)];
} cls_pack_storage;

CLS_INLINE void cls_order_pair(cls_entry* held, int lower, int upper) {
  const cls_entry a = held[lower], b = held[upper];
#if CLS_ENTRY_SIZE == 4
  held[lower] = min(a, b);
  held[upper] = max(a, b);
#else
  const bool swaps = cls_is_below(b, a);
  held[lower] = swaps ? b : a;
  held[upper] = swaps ? a : b;
#endif
}

CLS_INLINE void cls_step(cls_entry* held, int bit) {
  CLS_BITONIC_STEP(CLS_ITEMS, !(lower >> bit & 1), lower + (1 << bit), cls_order_pair(held, lower, upper))
}

// In the lowest view, whether this work-item's run of 2^level must fall.
CLS_INLINE bool cls_falls(int level, int size_class) {
  return level < size_class && (get_local_id(0) >> (level - CLS_STEPS) & 1);
}

CLS_INLINE void cls_invert_if(bool inverts, cls_entry* held) {
  const cls_entry mask = inverts ? CLS_NO_ENTRY : (cls_entry)0;
  CLS_FOR_ROWS(row) held[row] ^= mask;
}

// Makes the runs that fit within a work-item.
CLS_INLINE void cls_sort_rows(local cls_entry* entries, int size_class) {
  local cls_entry* own = entries + get_local_id(0) * (CLS_ITEMS + 1);
  cls_entry held[CLS_ITEMS];
  CLS_LOAD(held, 1, own[ahead])
  cls_invert_if(cls_falls(CLS_STEPS, size_class), held);
#pragma unroll
  for (int bit = 0; bit < CLS_STEPS; ++bit) {
    if (bit >= size_class) continue;
    CLS_BITONIC_STEP(CLS_ITEMS, !(lower >> bit & 1), lower ^ ((2 << bit) - 1), cls_order_pair(held, lower, upper))
#pragma unroll
    for (int lesser = CLS_STEPS - 2; lesser >= 0; --lesser) {
      if (lesser < bit) cls_step(held, lesser);
    }
  }
  cls_invert_if(cls_falls(CLS_STEPS, size_class) != cls_falls(CLS_STEPS + 1, size_class), held);
  CLS_FOR_ROWS(row) own[row] = held[row];
}

// Takes a view's steps of the merge into runs of 2^level. The top view is moved down, so that it lies within the tile.
CLS_INLINE void cls_merge_in_view(local cls_entry* entries, int view, int level, int size_class) {
  const int lowest = view * CLS_STEPS, shift = min(lowest, CLS_PACK_BITS - CLS_STEPS), stride = CLS_PADDED(1 << shift);
  local cls_entry* own = entries + CLS_PADDED(CLS_BITONIC_FIRST((int)get_local_id(0), CLS_STEPS, 1 << shift));
  cls_entry held[CLS_ITEMS];
  CLS_LOAD(held, stride, own[ahead])
#pragma unroll
  for (int bit = CLS_STEPS - 1; bit >= 0; --bit) {
    if (shift + bit >= lowest && (view == 0 || shift + bit < level)) cls_step(held, bit);
  }
  if (view == 0) cls_invert_if(cls_falls(level, size_class) != cls_falls(level + 1, size_class), held);
  CLS_FOR_ROWS(row) own[row * stride] = held[row];
}

// What a slot stands for. One that is padding has the span and the place of some key that exists.
typedef struct {
  cls_span span;
  uint place;
  bool exists;
} cls_seat;

CLS_INLINE cls_seat cls_seat_of(cls_pack pack, int row, cls_count size, CLS_PARAMS) {
  const int slot = row * CLS_GROUP_SIZE + get_local_id(0), which = slot >> pack.size_class;
  const uint place = slot & ((1 << pack.size_class) - 1);
  const cls_span span = cls_span_in(pack, min(which, pack.count - 1), size, CLS_ARGS);
  return (cls_seat){span, min(place, (uint)span.size - 1), (which < pack.count) & (place < (uint)span.size)};
}

// `own` is this work-item's slot in the first row.
CLS_INLINE void cls_load_pack(local cls_entry* own, cls_pack pack, cls_count size, CLS_PARAMS) {
  global const cls_key* keys = cls_key_input + cls_key_offset;
  cls_entry held[CLS_ITEMS];
  CLS_FOR_ROWS(row) {
    const cls_seat seat = cls_seat_of(pack, row, size, CLS_ARGS);
    const cls_key order = cls_order(keys[seat.span.begin + seat.place], CLS_ARGS);
    held[row] = cls_entry_of(order, seat.place, CLS_ARGS) | (seat.exists ? (cls_entry)0 : CLS_NO_ENTRY);
  }
  CLS_FOR_ROWS(row) own[row * CLS_PADDED(CLS_GROUP_SIZE)] = held[row];
}

CLS_INLINE void cls_store_pack(local const cls_entry* own, cls_pack pack, cls_count size, CLS_PARAMS) {
#pragma unroll 8
  for (int row = 0; row < CLS_ITEMS; ++row) {
    const cls_seat seat = cls_seat_of(pack, row, size, CLS_ARGS);
    const cls_parts parts = cls_parts_of(own[row * CLS_PADDED(CLS_GROUP_SIZE)], CLS_ARGS);
    const cls_count to = seat.span.begin + seat.place, from = seat.span.begin + parts.place;
    if (!seat.exists) continue;
    if (!CLS_HAS_PAYLOAD || cls_keeps_keys)
      cls_key_output[to] = cls_key_of(parts, cls_key_input + cls_key_offset + seat.span.begin, CLS_ARGS);
    if (CLS_HAS_PAYLOAD) {
      cls_payload_output[to] = cls_payload_offset >= 0 ? (cls_payload_input + cls_payload_offset)[from]
                                                       : cls_index_payload(from - cls_origin_of(seat.span, CLS_ARGS));
    }
  }
}

// The tests of `size` let the compiler keep them out of the rows.
CLS_INLINE void cls_sort_pack(local cls_pack_storage* storage, cls_pack pack, cls_count size, CLS_PARAMS) {
  local cls_entry* own = storage->entries + CLS_PADDED(get_local_id(0));
  size == 0 ? cls_load_pack(own, pack, 0, CLS_ARGS) : cls_load_pack(own, pack, size, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  cls_sort_rows(storage->entries, pack.size_class);
  for (int level = CLS_STEPS + 1, view = 1;; view = view > 0 ? view - 1 : level++ / CLS_STEPS) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (level > pack.size_class) break;
#pragma unroll
    for (int each = 0; each < CLS_VIEWS; ++each) {
      if (each == view) cls_merge_in_view(storage->entries, each, level, pack.size_class);
    }
  }
  size == 0 ? cls_store_pack(own, pack, 0, CLS_ARGS) : cls_store_pack(own, pack, size, CLS_ARGS);
  CLS_RECONVERGE();
}
