// Generic: one work-item's binary search. No local memory, and no barrier.
// The prefix P supplies the type P_query, and whether the element at an index comes before a query.
bool CLS_OF(precedes)(long index, CLS_OF(query) query, CLS_PARAMS);

// How many of `count` elements precede the query. They must be the first ones.
CLS_INLINE long CLS_OF(partition_point)(long count, CLS_OF(query) query, CLS_PARAMS) {
  long before = 0;
  while (count > 0) {
    const long lower_half = count / 2;
    const bool precedes = CLS_OF(precedes)(before + lower_half, query, CLS_ARGS);
    before += precedes ? lower_half + 1 : 0;
    count = precedes ? count - lower_half - 1 : lower_half;
  }
  return before;
}
