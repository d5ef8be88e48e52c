// Sorts entries by a bitonic network whose comparators all point one way, so that any number of them needs no padding.
// To merge sorted runs of some length, it takes steps of that distance, half of it, and so on down to 1.

// The two slots that a step's comparator joins. A merge's first step pairs mirror images.
#define CLS_LOWER_SLOT(comparator, distance) (2 * (comparator) - ((comparator) & ((distance)-1)))
#define CLS_UPPER_SLOT(lower, distance, run) ((lower) ^ ((distance) == (run) ? 2 * (distance)-1 : (distance)))

// Merges runs of `run` entries, then of twice that, while it is below `end`. Takes no step that leaves CLS_ROOM.
CLS_INLINE void cls_merge_runs(local cls_entry* entries, int count, int run, int end) {
  for (int distance = min(run, CLS_ROOM / 2);; distance = distance > 1 ? distance / 2 : (run *= 2)) {
    CLS_SYNC();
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
