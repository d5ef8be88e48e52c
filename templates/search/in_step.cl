// Generic, for the pointer type P_keys: a work-item searches for CLS_ITEMS needles in step, so that their loads are in
// flight together. No barrier.

// Moves each place past those of the next `length` keys that are before its needle.
CLS_INLINE void CLS_OF(advance)(CLS_OF(keys) keys, cls_place length, const cls_key* needles, bool is_upper,
                                cls_place* places, CLS_PARAMS) {
  for (; length > 0; length /= 2) {
    const cls_place step = length - length / 2;
    const CLS_OF(keys) probes = keys + (step - 1);
    CLS_FOR_NEEDLES(row) { places[row] += step * cls_is_before(probes[places[row]], needles[row], is_upper, CLS_ARGS); }
  }
}

// Mostly the matches are few, and one load shows that.
CLS_INLINE void CLS_OF(count_matches)(CLS_OF(keys) keys, cls_place length, const cls_key* needles,
                                      const cls_place* places, cls_place* counts, CLS_PARAMS) {
  const cls_place few = min(length, (cls_place)7);
  bool are_few = true;
  CLS_FOR_NEEDLES(row) {
    counts[row] = min(places[row], length - few);
    if (counts[row] < length - few) are_few &= !cls_is_before(keys[counts[row] + few], needles[row], true, CLS_ARGS);
  }
  CLS_FOR_ROWS(row) counts[row] = are_few ? counts[row] : 0;
  CLS_OF(advance)(keys, are_few ? few : length, needles, true, counts, CLS_ARGS);
  CLS_FOR_ROWS(row) counts[row] = max(counts[row], places[row]) - places[row];
}

// The places among `length` keys; and the number of matches, or a pair's number among those of its left key.
CLS_INLINE void CLS_OF(search)(CLS_OF(keys) keys, cls_place length, const cls_key* needles, cls_place* places,
                               cls_place* seconds, CLS_PARAMS) {
  CLS_FOR_ROWS(row) places[row] = 0;
  CLS_OF(advance)(keys, length, needles, CLS_IS_UPPER, places, CLS_ARGS);
#if CLS_COUNTS_MATCHES
  CLS_OF(count_matches)(keys, length, needles, places, seconds, CLS_ARGS);
#elif CLS_MAKES_PAIRS
  CLS_FOR_NEEDLES(row) seconds[row] = needles[row] - (places[row] > 0 ? keys[places[row] - 1] : 0);
#endif
}
