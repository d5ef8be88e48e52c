// Divides a call by segments into even shares. A segment's *work* is its size, or 1 if it is empty, so that neither
// long segments nor many empty ones can weigh on one group. A *cut* is where a share begins.
// Uniform segments are cut by arithmetic. For the others, plan.cl has left in cls_cuts those of cls_most_shares shares,
// the end, and then the work of a share.
#include "block/segments.cl"
#include "block/tile.cl"

typedef struct {
  long segment, j;
} cls_cut;

CLS_INLINE bool cls_is_before(cls_cut one, cls_cut other) {
  return one.segment < other.segment || (one.segment == other.segment && one.j < other.j);
}

// Whole tiles, so that short uniform segments are never split. It depends on no capacity, and so neither do any bits.
CLS_INLINE long cls_work_of_share(long work, long shares, long tile) {
  return max(cls_divide_up(work, shares * tile), 1L) * tile;
}

// Of the uniform segments that have elements, and of all.
CLS_INLINE long2 cls_uniform_work(CLS_PARAMS) {
  const long elements = min(cls_most_segments * cls_uniform_size, cls_n);
  const long filled = elements == 0 ? 0 : cls_divide_up(elements, cls_uniform_size);
  return (long2)(elements, elements + cls_most_segments - filled);
}

CLS_INLINE long cls_share_work(CLS_PARAMS) {
  if (!cls_are_uniform(CLS_ARGS)) return cls_cuts[2 * cls_most_shares + 2];
  return cls_work_of_share(cls_uniform_work(CLS_ARGS).y, cls_most_shares, CLS_TILE);
}

// Any share past the last begins at the end.
CLS_INLINE cls_cut cls_cut_before(long share, CLS_PARAMS) {
  share = min(share, cls_most_shares);
  if (!cls_are_uniform(CLS_ARGS)) return (cls_cut){cls_cuts[2 * share], cls_cuts[2 * share + 1]};
  const long2 work = cls_uniform_work(CLS_ARGS);
  const long done = min(share * cls_share_work(CLS_ARGS), work.y);
  if (done < work.x) return (cls_cut){done / cls_uniform_size, done % cls_uniform_size};
  return (cls_cut){cls_most_segments - (work.y - done), 0};
}

typedef struct {
  cls_cut from, to;
} cls_share;

CLS_INLINE cls_share cls_own_share(CLS_PARAMS) {
  return (cls_share){cls_cut_before(cls_group(), CLS_ARGS), cls_cut_before(cls_group() + 1, CLS_ARGS)};
}

// A share's *tail* is its part of the segment that goes on in the next share. It may be empty.
CLS_INLINE cls_share cls_tail_of(cls_share share) {
  if (share.from.segment < share.to.segment) share.from = (cls_cut){share.to.segment, 0};
  return share;
}

// The last segment that a share has a part of.
CLS_INLINE long cls_last_segment(cls_share share) { return share.to.segment - (share.to.j == 0); }

// The part that a share has of one of its segments.
CLS_INLINE cls_bounds cls_part_of(cls_share share, long segment, CLS_PARAMS) {
  cls_bounds bounds = cls_bounds_of(segment, cls_n, CLS_ARGS);
  if (segment == share.to.segment) bounds.end = bounds.begin + share.to.j;
  if (segment == share.from.segment) bounds.begin += share.from.j;
  return bounds;
}
