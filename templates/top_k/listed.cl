// Begins a program with CLS_IS_LISTED: the call has Segments, and cls_listed_numbers has them by size class.
#include "block/segments.cl"
#include "block/size_classes.cl"
#include "top_k/segments.cl"

// The keys in each piece of a segment, in whole tiles.
CLS_INLINE long cls_span_of(cls_segment segment, cls_piece piece, long tile) {
  return (((max(segment.size, 1L) - 1) >> piece.cuts) / tile + 1) * tile;
}
