// Sorts any number of entries by a bitonic network, a step at a time.
#include "block/bitonic.cl"
#include "top_k/entries.cl"

// The two slots that a comparator joins, in the step of that distance of a merge of runs.
#define CLS_LOWER_SLOT(comparator, distance) CLS_BITONIC_FIRST(comparator, 1, distance)
#define CLS_UPPER_SLOT(lower, distance, run) \
  CLS_BITONIC_SLOT(lower, 1, 1, distance, (distance) == (run) ? (distance)-1 : 0)

// Merges runs of `run` entries, then of twice that, while it is below `end`. Takes no step that leaves CLS_CAPACITY.
CLS_INLINE void cls_merge_runs(local cls_entry* entries, int count, int run, int end) {
  for (int distance = min(run, CLS_CAPACITY / 2);; distance = distance > 1 ? distance / 2 : (run *= 2)) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (run >= end) break;
    for (int comparator = get_local_id(0); CLS_LOWER_SLOT(comparator, distance) < count; comparator += CLS_GROUP_SIZE) {
      const int lower = CLS_LOWER_SLOT(comparator, distance), upper = CLS_UPPER_SLOT(lower, distance, run);
      if (upper >= count) continue;
      const cls_entry a = entries[lower], b = entries[upper];
      const bool swaps = cls_beats(b, a);
      entries[lower] = swaps ? b : a;
      entries[upper] = swaps ? a : b;
    }
  }
}
