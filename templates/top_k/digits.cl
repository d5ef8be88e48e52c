// Top-k for a k that no shortlist holds. A radix select narrows a range of entries, a digit at a time, until exactly k
// lie within it or below. Those are parked in the output arrays, and sorted there, so they need no scratch memory.
#include "block/load.cl"
#include "top_k/sort.cl"

#define CLS_PLACE_BITS (8 * (int)sizeof(cls_place))

#if CLS_TALLY_SIZE == 8
typedef ulong cls_tally;
#define CLS_TALLY atom_add
#else
typedef uint cls_tally;
#define CLS_TALLY atomic_add
#endif

// One for each segment.
typedef struct {
  ulong2 low, high;  // The range, both ends included, as a code and a place.
  ulong wanted;      // How many from within it; 0 once that is all of them.
  ulong parked;      // Holds a cls_tally.
  cls_tally bins[CLS_BINS];
} cls_search;

// A digit's `shift` counts from the place's lowest bit. Above the place lies the code.
CLS_INLINE uint cls_digit_of(cls_entry entry, int shift) {
  const ulong part = shift >= CLS_PLACE_BITS ? cls_code_of(entry) : cls_place_of(entry);
  return (part >> (shift >= CLS_PLACE_BITS ? shift - CLS_PLACE_BITS : shift)) % CLS_BINS;
}

CLS_INLINE ulong2 cls_digit_at(ulong digit, int shift) {
  return shift >= CLS_PLACE_BITS ? (ulong2)(digit << (shift - CLS_PLACE_BITS), 0UL) : (ulong2)(0UL, digit << shift);
}

// Places wait where the indices will be, or else in scratch memory. Integer keys alone need none.
CLS_INLINE global CLS_INDEX* cls_parked_places(cls_segment segment, CLS_PARAMS) {
  return cls_out_indices_at >= 0 ? cls_out_indices + cls_out_indices_at + segment.output : 0;
}

CLS_INLINE void cls_park(cls_segment segment, long slot, cls_entry entry, CLS_PARAMS) {
  global CLS_INDEX* places = cls_parked_places(segment, CLS_ARGS);
  cls_out_keys[cls_out_keys_at + segment.output + slot * CLS_STEP] = cls_code_of(entry);
  if (places) places[slot * CLS_STEP] = cls_place_of(entry);
}

// The place is clamped, since rows that overlap, or a key that changes, may have left anything here.
CLS_INLINE cls_entry cls_parked(cls_segment segment, long slot, CLS_PARAMS) {
  global const CLS_INDEX* places = cls_parked_places(segment, CLS_ARGS);
  return cls_entry_of(cls_out_keys[cls_out_keys_at + segment.output + slot * CLS_STEP],
                      places ? min((ulong)places[slot * CLS_STEP], (ulong)segment.size - 1) : 0);
}

// A group for each segment. With a `shift` of -1 it begins the search; else it keeps the bin with the k-th entry.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(narrow)(global cls_search* searches, long shift, ulong last_place, CLS_KERNEL_PARAMS) {
  local cls_tally bins[CLS_BINS];
  CLS_ENTER();
  global cls_search* search = searches + cls_group();
  for (int bin = get_local_id(0); bin < CLS_BINS; bin += CLS_GROUP_SIZE) {
    if (shift >= 0) bins[bin] = search->bins[bin];
    search->bins[bin] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0 && shift < 0) {
    const cls_segment segment = cls_segment_at(cls_group(), CLS_ARGS);
    cls_emit_count(segment, CLS_ARGS);
    search->low = 0;
    search->high = (ulong2)((ulong)CLS_WORST_CODE, last_place);
    search->wanted = segment.k < segment.size ? segment.k : 0;
    search->parked = 0;
  } else if (get_local_id(0) == 0 && search->wanted != 0) {
    ulong wanted = search->wanted, bin = 0;
    while (bin < CLS_BINS - 1 && bins[bin] < wanted) wanted -= bins[bin++];
    search->low += cls_digit_at(bin, shift);
    search->high -= cls_digit_at(CLS_BINS - 1 - bin, shift);
    search->wanted = bins[bin] > wanted ? wanted : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_LEAVE();
}

// Counts the digits of the entries within the range; or, with a `shift` of -1, parks all up to its end. One kernel does
// both, so that the compiler cannot round a computed key in two ways.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(sift)(global cls_search* searches, long shift, long shares, long span, CLS_KERNEL_PARAMS) {
  local uint bins[CLS_BINS];
  CLS_ENTER();
#if CLS_IS_LISTED  // The shares are the pieces.
  const bool is_spare = cls_group() >= CLS_SIZE_CLASSES->units_from[0];
  const cls_piece piece = is_spare ? (cls_piece){0} : cls_piece_at(CLS_SIZE_CLASSES, cls_group());
  const cls_segment segment = cls_segment_at(is_spare ? 0 : cls_listed_numbers[piece.listed], CLS_ARGS);
  const long which = piece.which;
  span = cls_span_of(segment, piece, CLS_TILE);
#else
  const bool is_spare = false;
  const cls_segment segment = cls_segment_at(cls_group() / shares, CLS_ARGS);
  const long which = cls_group() % shares;
  span = cls_fitted_span(segment, shares, span, CLS_TILE);
#endif
  global cls_search* search = searches + segment.number;
  if (is_spare | (shift < 0 ? segment.k == 0 : search->wanted == 0)) return;
  for (int bin = get_local_id(0); bin < CLS_BINS; bin += CLS_GROUP_SIZE) bins[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  const cls_entry low = cls_entry_of(search->low.x, search->low.y), high = cls_entry_of(search->high.x, search->high.y);
  const long begin = which * span, end = min(begin + span, segment.size);
  for (long own = begin + get_local_id(0); own < end; own += CLS_TILE) {
    cls_key bits[CLS_ITEMS];
    CLS_LOAD(bits, CLS_GROUP_SIZE, own + ahead < end ? cls_bits_at(segment, own + ahead, CLS_ARGS) : 0)
#pragma unroll
    for (int item = 0; item < CLS_ITEMS; ++item) {
      const long place = own + item * CLS_GROUP_SIZE;
      const cls_entry entry = cls_entry_of(cls_code_for(bits[item]), place);
      if (place >= end || cls_beats(high, entry)) continue;
      if (shift < 0) {
        const long slot = CLS_TALLY((global cls_tally*)&search->parked, 1);
        if (slot < segment.k) cls_park(segment, slot, entry, CLS_ARGS);
      } else if (!cls_beats(entry, low)) {
        local uint* bin = bins + cls_digit_of(entry, shift);
        CLS_GROUP_SIZE == 1 ? ++*bin : atomic_inc(bin);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int bin = get_local_id(0); bin < CLS_BINS; bin += CLS_GROUP_SIZE) {
    if (bins[bin] != 0) CLS_TALLY(search->bins + bin, bins[bin]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_LEAVE();
}

// One step of the network, across pieces. A segment has that many `pieces` of CLS_CAPACITY parked entries, and a group
// each.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(cross)(long pieces, long run, long distance, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const cls_segment segment = cls_segment_at(cls_group() / pieces, CLS_ARGS);
  for (int own = get_local_id(0); own < CLS_CAPACITY / 2; own += CLS_GROUP_SIZE) {
    const long comparator = cls_group() % pieces * (CLS_CAPACITY / 2) + own;
    const long lower = CLS_LOWER_SLOT(comparator, distance), upper = CLS_UPPER_SLOT(lower, distance, run);
    if (upper >= segment.k) continue;
    const cls_entry a = cls_parked(segment, lower, CLS_ARGS), b = cls_parked(segment, upper, CLS_ARGS);
    const bool swaps = cls_beats(b, a);
    cls_park(segment, lower, swaps ? b : a, CLS_ARGS);
    cls_park(segment, upper, swaps ? a : b, CLS_ARGS);
  }
  CLS_LEAVE();
}

// The steps within pieces: all of them if `run` is 1, else those that end its merge. The last launch writes the
// results.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(settle)(long pieces, long run, long is_last, CLS_KERNEL_PARAMS) {
  local cls_entry entries[CLS_CAPACITY];
  CLS_ENTER();
  const cls_segment segment = cls_segment_at(cls_group() / pieces, CLS_ARGS);
  const long base = cls_group() % pieces * CLS_CAPACITY;
  const int count = clamp(segment.k - base, 0L, (long)CLS_CAPACITY);
  if (count == 0) return;
  for (int slot = get_local_id(0); slot < count; slot += CLS_GROUP_SIZE) {
    entries[slot] = cls_parked(segment, base + slot, CLS_ARGS);
  }
  if (CLS_SORTS) cls_merge_runs(entries, count, run == 1 ? 1 : CLS_CAPACITY, run == 1 ? count : CLS_CAPACITY + 1);
#pragma unroll 1
  for (int slot = get_local_id(0); slot < count; slot += CLS_GROUP_SIZE) {
    if (is_last) {
      cls_emit(segment, base + slot, entries[slot], CLS_ARGS);
    } else {
      cls_park(segment, base + slot, entries[slot], CLS_ARGS);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  CLS_LEAVE();
}
