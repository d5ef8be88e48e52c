// Generic, for a commutative operator: folds a value from each work-item. CLS_GROUP_SIZE is a power of two.
// Local memory: a value for each work-item. Barriers: one for each round, which folds eight values into one.
#include "block/partial.cl"

typedef CLS_OF(value) CLS_OF(fold_storage)[CLS_GROUP_SIZE];

// Work-item 0 gets the total. Only the first `live` work-items bring more than the neutral.
CLS_INLINE CLS_OF(value)
    CLS_OF(fold_group)(local CLS_OF(fold_storage) totals, CLS_OF(value) total, int live, CLS_PARAMS) {
  const int id = get_local_id(0);
  for (int count = CLS_GROUP_SIZE; count > 1; count /= 8) {
    const int folders = max(count / 8, 1);
    if (id < count && id >= folders) totals[id] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < folders) {
      for (int k = 1; k < count / folders; ++k) {
        const CLS_OF(value) other = totals[id + k * folders];
        if (!CLS_OF(rounds) || id + k * folders < live) total = CLS_OF(combine)(total, other, false, CLS_ARGS);
      }
    }
  }
  return total;
}
