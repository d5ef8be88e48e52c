// Generic: where a diagonal crosses the *merge path* of two ordered sequences. No local memory, and no barrier.
// The prefix P supplies the integer type P_position, the type P_sides, which is whatever it needs to reach both
// sequences, and whether element `a` of the first goes before element `b` of the second.
bool CLS_OF(goes_first)(CLS_OF(sides) sides, CLS_OF(position) a, CLS_OF(position) b, CLS_PARAMS);

// How many of the first `diagonal` elements of the merge come from the first sequence. Whatever the order really is,
// it looks only within both sequences, and its answer leaves no more for the second than that has.
CLS_INLINE CLS_OF(position) CLS_OF(merge_path)(CLS_OF(sides) sides, CLS_OF(position) a_count, CLS_OF(position) b_count,
                                               CLS_OF(position) diagonal, CLS_PARAMS) {
  CLS_OF(position) low = diagonal - min(diagonal, b_count), high = min(diagonal, a_count);
  while (low < high) {
    const CLS_OF(position) a = low + ((high - low) >> 1);
    const bool goes_first = CLS_OF(goes_first)(sides, a, diagonal - 1 - a, CLS_ARGS);
    low = goes_first ? a + 1 : low;
    high = goes_first ? high : a;
  }
  return low;
}
