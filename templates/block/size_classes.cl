// Reads a list of segments by *size class*. Class c has those of more than 2^(c-1) and at most 2^c elements, and the
// largest come first. The work on them comes in *units* of about one size: a *pack* of short segments of one class, or
// a *piece* of a longer one. A segment is one piece up to the class `piece_class`, and twice as many with each further.
// No local memory, and no barrier.
#define CLS_CLASSES 64

typedef struct {
  uint counts[CLS_CLASSES];
  uint listed_from[CLS_CLASSES + 1], units_from[CLS_CLASSES + 1];  // How many a class and the larger ones have.
  int piece_class;
  int are_too_many;                 // The segments cannot all lie apart.
  long covered_begin, covered_end;  // Each index between these is sure to be in a segment.
} cls_classes;

#define CLS_SIZE_CLASSES ((global const cls_classes*)cls_size_classes)  // Where CLS_PARAMS has them.

CLS_INLINE int cls_class_of(long size) { return 64 - clz(size - 1); }

// `from` is `listed_from` or `units_from`.
CLS_INLINE int cls_class_at(global const uint* from, uint index) {
  int size_class = 0;
#pragma unroll
  for (int step = CLS_CLASSES / 2; step > 0; step /= 2) size_class += from[size_class + step] > index ? step : 0;
  return size_class;
}

// `count` segments of the list, from `first` on.
typedef struct {
  long first;
  int count, size_class;
} cls_pack;

// A pack has 2^pack_bits slots, and a segment takes as many as the largest of its class would; or else it is alone.
CLS_INLINE int cls_pack_shift(int size_class, int pack_bits) { return max(pack_bits - size_class, 0); }

CLS_INLINE cls_pack cls_pack_at(global const cls_classes* classes, uint unit, int pack_bits) {
  const int size_class = cls_class_at(classes->units_from, unit), shift = cls_pack_shift(size_class, pack_bits);
  const uint before = (unit - classes->units_from[size_class + 1]) << shift;
  return (cls_pack){classes->listed_from[size_class + 1] + before,
                    min(classes->counts[size_class] - before, 1u << shift), size_class};
}

// Number `which` of the 2^cuts pieces of the segment at `listed`.
typedef struct {
  uint listed, which;
  int cuts;
} cls_piece;

CLS_INLINE cls_piece cls_piece_at(global const cls_classes* classes, uint unit) {
  const int size_class = cls_class_at(classes->units_from, unit), cuts = max(size_class - classes->piece_class, 0);
  const uint before = unit - classes->units_from[size_class + 1];
  return (cls_piece){classes->listed_from[size_class + 1] + (before >> cuts), before & ((1u << cuts) - 1), cuts};
}

CLS_INLINE uint cls_first_unit_of(global const cls_classes* classes, uint listed) {
  const int size_class = cls_class_at(classes->listed_from, listed), cuts = max(size_class - classes->piece_class, 0);
  return classes->units_from[size_class + 1] + ((listed - classes->listed_from[size_class + 1]) << cuts);
}

// Runs the statement after it for each of a group's units from `first` on, which must be below `end`.
#define CLS_FOR_OWN_UNITS(unit, first, end) \
  for (uint unit = (first), cls_goes_on = 1; cls_goes_on; unit += cls_groups(), cls_goes_on = unit < (end))
