// What the sorts by segments share. Short segments are sorted where they are held, and long ones by radix passes.
// CLS_PARAMS also has these:
//   cls_size_classes, cls_listed  The segments by size class, and their spans.
//   cls_last_short                The largest class of the short ones.
//   cls_counts_within             Whether an index counts from its segment's begin.
#include "block/size_classes.cl"
#include "sort/common.cl"

typedef struct {
  cls_count begin, size;
} __attribute__((aligned(2 * sizeof(cls_count)))) cls_span;

#define CLS_SPANS ((global const cls_span*)cls_listed)

// The flat index of the element whose index is 0.
CLS_INLINE cls_count cls_origin_of(cls_span span, CLS_PARAMS) { return cls_counts_within ? span.begin : 0; }

// The route of a pass, with its sources moved on to `origin`.
CLS_INLINE cls_route cls_route_from(cls_count origin, int pass, ulong passes, CLS_PARAMS) {
  cls_route route = cls_route_of(pass, passes, CLS_ARGS);
  route.keys_from += origin;
  if (route.payloads_from) route.payloads_from += origin;
  return route;
}

// Every `step`-th of `count` payloads. The test stays outside the loops: within one, a CPU would make masked loads from
// the null pointer, which are very slow.
CLS_INLINE void cls_copy_payloads(cls_route route, long from, global cls_payload* to, long count, int step) {
  if (!CLS_HAS_PAYLOAD) return;
  if (route.payloads_from) {
    for (long k = 0; k < count; k += step) to[k] = route.payloads_from[from + k];
  } else {
    for (long k = 0; k < count; k += step) to[k] = cls_index_payload(from + k);
  }
}

// Segment `which` of a pack. With a `size`, all have that, and lie back to back.
CLS_INLINE cls_span cls_span_in(cls_pack pack, int which, cls_count size, CLS_PARAMS) {
  if (size == 0) return (CLS_SPANS + pack.first)[which];
  const cls_count begin = ((cls_count)pack.first + which) * size;
  return (cls_span){begin, min(size, (cls_count)cls_n - begin)};
}

// The pieces of the long segments are the first units. If they cannot lie apart, their counters have no room.
CLS_INLINE uint cls_pieces(CLS_PARAMS) {
  return CLS_SIZE_CLASSES->are_too_many ? 0 : CLS_SIZE_CLASSES->units_from[cls_last_short + 1];
}

// A piece's part in a pass.
typedef struct {
  cls_route route;
  long begin, end;      // Among the route's sources.
  cls_count target;     // Where its segment begins.
  uint first, further;  // Its segment's first unit, and the one after its last.
} cls_leg;

// A piece is made of whole tiles, and has at least one key.
CLS_INLINE cls_leg cls_leg_of(uint unit, int pass, long tile, CLS_PARAMS) {
  const cls_piece piece = cls_piece_at(CLS_SIZE_CLASSES, unit);
  const cls_span span = CLS_SPANS[piece.listed];
  const cls_count origin = cls_origin_of(span, CLS_ARGS);
  const long tiles = cls_divide_up(span.size, tile), base = span.begin - origin;
  cls_leg leg;
  leg.route = cls_route_from(origin, pass, cls_all_passes(CLS_ARGS), CLS_ARGS);
  leg.begin = base + (tiles * piece.which >> piece.cuts) * tile;
  leg.end = base + min((tiles * (piece.which + 1) >> piece.cuts) * tile, (long)span.size);
  leg.target = span.begin;
  leg.first = unit - piece.which;
  leg.further = leg.first + (1u << piece.cuts);
  return leg;
}

// `table` has a row of CLS_BINS for each piece and one more. Once scanned, a row counts the keys of all earlier pieces.
CLS_INLINE cls_count cls_keys_between(global const cls_count* table, long first, long further, int bin) {
  return table[further * CLS_BINS + bin] - table[first * CLS_BINS + bin];
}
