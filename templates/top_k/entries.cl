// What all methods of top-k share. They select and sort *entries*. An entry is a key's code, then its place, and the
// smaller is the better in both, so no two entries of a segment tie. The place is the index, counted from the end if
// ties go to the larger one.
//
// The prelude supplies CLS_PLACE and CLS_INDEX, two integer types; CLS_FLIP, the bits to invert in a code;
// CLS_CAPACITY, how many entries a group holds; CLS_LAST_WINS, CLS_SORTS and CLS_WITH_INDICES; and CLS_KEYS if
// CLS_HAS_KEY_ARRAY, else this hook.
#include "base/key.cl"
#include "block/tile.cl"
#include "top_k/segments.cl"

typedef CLS_PLACE cls_place;
#if !CLS_HAS_KEY_ARRAY
cls_key cls_key_bits(long segment, long j, long i, CLS_PARAMS);
#endif

#if CLS_ENTRY_SIZE == 8
typedef ulong cls_entry;
CLS_INLINE cls_entry cls_entry_of(cls_key code, cls_place place) { return upsample((uint)code, place); }
CLS_INLINE cls_key cls_code_of(cls_entry entry) { return entry >> 32; }
CLS_INLINE cls_place cls_place_of(cls_entry entry) { return entry; }
CLS_INLINE bool cls_beats(cls_entry a, cls_entry b) { return a < b; }
#else
typedef ulong2 cls_entry;
CLS_INLINE cls_entry cls_entry_of(cls_key code, cls_place place) { return (ulong2)((ulong)code, (ulong)place); }
CLS_INLINE cls_key cls_code_of(cls_entry entry) { return entry.x; }
CLS_INLINE cls_place cls_place_of(cls_entry entry) { return entry.y; }
CLS_INLINE bool cls_beats(cls_entry a, cls_entry b) { return (a.x < b.x) | ((a.x == b.x) & (a.y < b.y)); }
#endif

#define CLS_WORST_CODE ((cls_key)-1)
#define CLS_NO_ENTRY cls_entry_of(CLS_WORST_CODE, (cls_place)-1)

CLS_INLINE long cls_index_at(cls_segment segment, long place) {
  return CLS_LAST_WINS ? segment.size - 1 - place : place;
}

CLS_INLINE cls_key cls_bits_at(cls_segment segment, long place, CLS_PARAMS) {
  const long j = cls_index_at(segment, place);
#if CLS_HAS_KEY_ARRAY
  return CLS_KEYS[segment.start + j * CLS_STEP];
#else
  return cls_key_bits(segment.number, j, segment.start + j * CLS_STEP, CLS_ARGS);
#endif
}

CLS_INLINE cls_key cls_code_for(cls_key bits) { return (CLS_FRACTION_BITS ? cls_float_order(bits) : bits) ^ CLS_FLIP; }

CLS_INLINE cls_key cls_bits_of(cls_entry entry, cls_segment segment, CLS_PARAMS) {
  const cls_key order = cls_code_of(entry) ^ CLS_FLIP;
  if (!CLS_FRACTION_BITS) return order;
  // The code has lost a zero's sign, and a NaN's bits.
  if (order == CLS_SIGN || order == (cls_key)-1) return cls_bits_at(segment, cls_place_of(entry), CLS_ARGS);
  return order > CLS_SIGN ? order - CLS_SIGN : -order;
}

CLS_INLINE void cls_copy_value(long from, long to, CLS_PARAMS) {
  global const uchar* source = cls_values + (cls_values_at + from) * cls_value_size;
  global uchar* target = cls_out_values + (cls_out_values_at + to) * cls_value_size;
  if (cls_value_size % 4 == 0) {
#pragma unroll 1
    for (long word = 0; word < cls_value_size / 4; ++word) {
      ((global uint*)target)[word] = ((global const uint*)source)[word];
    }
  } else {
#pragma unroll 1
    for (long byte = 0; byte < cls_value_size; ++byte) target[byte] = source[byte];
  }
}

CLS_INLINE void cls_emit(cls_segment segment, long rank, cls_entry entry, CLS_PARAMS) {
  const long j = cls_index_at(segment, cls_place_of(entry)), to = segment.output + rank * CLS_STEP;
  cls_out_keys[cls_out_keys_at + to] = cls_bits_of(entry, segment, CLS_ARGS);
  if (CLS_WITH_INDICES) cls_out_indices[cls_out_indices_at + to] = j;
  if (cls_value_size != 0) cls_copy_value(segment.start + j * CLS_STEP, to, CLS_ARGS);
}

CLS_INLINE void cls_emit_count(cls_segment segment, CLS_PARAMS) {
  cls_out_counts[cls_out_counts_at + segment.number] = segment.k;
}

CLS_INLINE int cls_rank_among(local const cls_entry* entries, int count, cls_entry entry) {
  int rank = 0;
  for (int other = 0; other < count; ++other) rank += cls_beats(entries[other], entry);
  return rank;
}
