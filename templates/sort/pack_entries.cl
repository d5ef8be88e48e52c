// A key as an *entry*: a number such that any sort of a pack's entries is a stable sort of its keys. With
// CLS_HAS_PLACES that is the key's order, then its place in its segment. Without, equal integers need not be told
// apart, and floats have unused codes enough for the places of their zeros and NaNs.
#include "sort/segments.cl"

#define CLS_PACK (1 << CLS_PACK_BITS)

#if CLS_ENTRY_SIZE == 16
typedef ulong2 cls_entry;
#define CLS_NO_ENTRY ((ulong2)ULONG_MAX)
CLS_INLINE bool cls_is_below(cls_entry a, cls_entry b) {
  return (a.x < b.x) | ((a.x == b.x) & ((uint)a.y < (uint)b.y));
}
#else
#if CLS_ENTRY_SIZE == 8
typedef ulong cls_entry;
#else
typedef uint cls_entry;
#endif
#define CLS_NO_ENTRY ((cls_entry)-1)
CLS_INLINE bool cls_is_below(cls_entry a, cls_entry b) { return a < b; }
#endif

// What an entry tells. Its place is valid with CLS_HAS_PLACES, or if the order does not give the key's bits.
typedef struct {
  cls_key order;
  uint place;
} cls_parts;

#define CLS_ZERO_ORDER ((cls_key)(CLS_SIGN ^ cls_flip))
#define CLS_NAN_ORDER ((cls_key)~cls_flip)

#if CLS_ENTRY_SIZE == 16
CLS_INLINE cls_entry cls_entry_of(cls_key order, uint place, CLS_PARAMS) { return (ulong2)(order, (ulong)place); }
CLS_INLINE cls_parts cls_parts_of(cls_entry entry, CLS_PARAMS) { return (cls_parts){entry.x, entry.y}; }

#elif CLS_HAS_PLACES
CLS_INLINE cls_entry cls_entry_of(cls_key order, uint place, CLS_PARAMS) {
  return (cls_entry)order << 4 * CLS_ENTRY_SIZE | place;
}
CLS_INLINE cls_parts cls_parts_of(cls_entry entry, CLS_PARAMS) {
  return (cls_parts){entry >> 4 * CLS_ENTRY_SIZE, entry % CLS_PACK};
}

#elif CLS_FRACTION_BITS
#define CLS_FIRST_NAN (CLS_NAN_ORDER & -(cls_key)CLS_PACK)

CLS_INLINE cls_entry cls_entry_of(cls_key order, uint place, CLS_PARAMS) {
  if (order == CLS_NAN_ORDER) return CLS_FIRST_NAN + place;
  return order + (order > CLS_ZERO_ORDER ? CLS_PACK : order == CLS_ZERO_ORDER ? place : 0);
}
CLS_INLINE cls_parts cls_parts_of(cls_entry entry, CLS_PARAMS) {
  if (entry - CLS_FIRST_NAN < CLS_PACK) return (cls_parts){CLS_NAN_ORDER, entry - CLS_FIRST_NAN};
  if (entry - CLS_ZERO_ORDER < CLS_PACK) return (cls_parts){CLS_ZERO_ORDER, entry - CLS_ZERO_ORDER};
  return (cls_parts){entry > CLS_ZERO_ORDER ? entry - CLS_PACK : entry, 0};
}

#else
CLS_INLINE cls_entry cls_entry_of(cls_key order, uint place, CLS_PARAMS) { return order; }
CLS_INLINE cls_parts cls_parts_of(cls_entry entry, CLS_PARAMS) { return (cls_parts){entry, 0}; }
#endif

// `keys` are those of its segment.
CLS_INLINE cls_key cls_key_of(cls_parts parts, global const cls_key* keys, CLS_PARAMS) {
  const cls_key plain = parts.order ^ (cls_key)cls_flip;
  if (!CLS_FRACTION_BITS) return CLS_HAS_PLACES && cls_key_bits < CLS_KEY_BITS ? keys[parts.place] : plain;
  if (plain == CLS_SIGN || plain == (cls_key)-1) return keys[parts.place];
  return plain > CLS_SIGN ? plain - CLS_SIGN : -plain;
}
