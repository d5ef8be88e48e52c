// Generic, for the prefixes of sides.cl: the cuts of a set operation. That pairs the k-th of equal keys in `a` with the
// k-th in `b`, so a cut must pass both runs of such keys at the same pace, and part no pair. No barrier.
#include "merge/sides.cl"

// How many keys equal `key`, of at most `most` from `first` on in the direction `step`. The steps double while they
// find such keys, and then halve, so that a short run is quickly measured.
CLS_INLINE CLS_OF(position)
    CLS_OF(equal_run)(CLS_OF(keys) first, int step, CLS_OF(position) most, cls_key key, CLS_PARAMS) {
  CLS_OF(position) least = 0;
  while (least < most) {
    const CLS_OF(position) tried = least + min(least, (most - least - 1) >> 1);
    const cls_key other = first[tried * step];
    const bool differs = step < 0 ? cls_less(other, key, CLS_ARGS) : cls_less(key, other, CLS_ARGS);
    least = differs ? least : tried + 1;
    most = differs ? tried : most;
  }
  return least;
}

// The keys of each side before the cut. Together they are `diagonal`, or one more if that would part a pair.
typedef struct {
  CLS_OF(position) a, b;
} CLS_OF(paired);

// From a merge's cut, which has `a` keys of the first side.
CLS_INLINE CLS_OF(paired)
    CLS_OF(paired_cut)(CLS_OF(sides) sides, CLS_OF(position) diagonal, CLS_OF(position) a, CLS_PARAMS) {
  CLS_OF(paired) cut = {a, diagonal - a};
  if (cut.b < sides.b_count) {
    // A merge takes the equal keys of `a` first. Half of its lead goes to `b`, as far as that has partners.
    const cls_key key = sides.b[cut.b];
    CLS_OF(position) lead = CLS_OF(equal_run)(sides.a + cut.a - 1, -1, cut.a, key, CLS_ARGS);
    lead -= CLS_OF(equal_run)(sides.b + cut.b - 1, -1, min(lead, cut.b), key, CLS_ARGS);
    const CLS_OF(position) partners =
        CLS_OF(equal_run)(sides.b + cut.b, 1, min((lead + 1) / 2, sides.b_count - cut.b), key, CLS_ARGS);
    cut.a -= min(partners, lead / 2);
    cut.b += partners;
  }
  return cut;
}
