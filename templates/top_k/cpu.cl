// A share's top k on a CPU. The keys are dealt into lanes, a tile of CLS_ITEMS at a time, and the k-th best of the
// lanes' best codes is a limit that few more than k pass. Those join the shortlist in the order of their places, so
// among equal codes the first ones win, and everything but the final sort compares codes alone, in vectors.
#include "top_k/shares.cl"

typedef struct {
  cls_entry entries[CLS_CAPACITY];
} cls_shortlist;

CLS_INLINE int cls_count_up_to(const cls_key* codes, int count, cls_key limit) {
  int within = 0;
  CLS_LOOP_HINT(vectorize_width(16) interleave_count(1))
  for (int at = 0; at < count; ++at) within += codes[at] <= limit;
  return within;
}

// Lowers the limit by bisection until no more than `most` codes are within it, but no further than to the k-th.
CLS_INLINE cls_key cls_tighten(const cls_key* codes, int count, cls_key limit, int k, int most) {
  cls_key least = 0;
  for (int within = cls_count_up_to(codes, count, limit); within > most && least < limit;) {
    const cls_key middle = least + (limit - least) / 2;
    const int up_to_middle = cls_count_up_to(codes, count, middle);
    const bool is_enough = up_to_middle >= k;
    within = is_enough ? up_to_middle : within;
    limit = is_enough ? middle : limit;
    least = is_enough ? least : middle + 1;
  }
  return limit;
}

// Leaves the best k of more entries, in their order, and returns a code that a later one must be below.
CLS_INLINE cls_key cls_prune(local cls_entry* entries, int count, int k, cls_key* codes) {
  for (int at = 0; at < count; ++at) codes[at] = cls_code_of(entries[at]);
  const cls_key limit = cls_tighten(codes, count, CLS_WORST_CODE, k, k);
  int ties = k - (limit > 0 ? cls_count_up_to(codes, count, limit - 1) : 0);
  for (int at = 0, kept = 0; at < count; ++at) {
    entries[kept] = entries[at];
    ties -= codes[at] == limit;
    kept += (codes[at] < limit) | ((codes[at] == limit) & (ties >= 0));
  }
  return limit;
}

// Fills `codes`, and `best` with the least of each lane.
CLS_INLINE void cls_load_tile(cls_key* codes, int filled, cls_key* best, int lanes, cls_share share, long base,
                              bool merges, CLS_PARAMS) {
  for (int lane = 0; lane < lanes; ++lane) best[lane] = CLS_WORST_CODE;
  for (long row = 0; row < filled; row += lanes) {
    const long width = min((long)lanes, filled - row);
#if CLS_HAS_KEY_ARRAY && !CLS_LAST_WINS && !CLS_IS_STRIDED
    // The processor's own prefetching stops at the end of each page.
    for (long byte = 0; byte < width * (long)sizeof(cls_key) && !merges; byte += 64) {
      CLS_FETCH_LINE(CLS_KEYS + share.segment.start + share.first + base + row, 8192 + byte);
    }
#endif
    CLS_LOOP_HINT(vectorize_width(16) interleave_count(1))
    for (long lane = 0; lane < width; ++lane) {
      const long at = base + row + lane;
      const cls_key code =
          merges ? cls_code_of(share.lists[at]) : cls_code_for(cls_bits_at(share.segment, share.first + at, CLS_ARGS));
      codes[row + lane] = code;
      best[lane] = code < best[lane] ? code : best[lane];
    }
  }
  for (int at = filled; at % 32 != 0; ++at) codes[at] = CLS_WORST_CODE;
}

// A bit for each of 32 codes that is within the limit.
CLS_INLINE uint cls_passing(const cls_key* codes, cls_key limit) {
  uint mask = 0;
  CLS_LOOP_HINT(vectorize(enable) unroll(disable))
  for (int at = 0; at < 32; ++at) mask |= (uint)(codes[at] <= limit) << at;
  return mask;
}

CLS_INLINE void cls_select_share(local cls_shortlist* shortlist, cls_share share, bool merges, CLS_PARAMS) {
  cls_key codes[CLS_ITEMS], spare[CLS_CAPACITY];
  const int k = share.k, lanes = min((2 * k + 127) & -128, CLS_CAPACITY), room = min(4 * k + 64, CLS_CAPACITY);
  cls_key limit = CLS_WORST_CODE;
  bool is_open = true;  // Whether any code can still get in.
  int count = 0;
  for (long base = 0; base < share.length && is_open; base += CLS_ITEMS) {
    const int filled = min((long)share.length - base, (long)CLS_ITEMS);
    cls_load_tile(codes, filled, spare, lanes, share, base, merges, CLS_ARGS);
    if (cls_count_up_to(spare, lanes, limit) == 0) continue;
    limit = cls_tighten(spare, lanes, limit, k, k + k / 8);
    for (int first = 0; first < filled && is_open; first += 32) {
      uint mask = cls_passing(codes + first, limit);
      if (mask == 0) continue;
      if (filled - first < 32) mask &= (1u << (filled - first)) - 1;
      if (count + (int)popcount(mask) > room) {
        const cls_key kth = cls_prune(shortlist->entries, count, k, spare);
        count = k;
        is_open = kth > 0;
        limit = min(limit, (cls_key)(kth - 1));
      }
      for (; mask != 0; mask &= mask - 1) {
        const int at = first + popcount(~mask & (mask - 1));
        shortlist->entries[count++] =
            merges ? share.lists[base + at] : cls_entry_of(codes[at], share.first + base + at);
      }
    }
  }
  if (count > cls_most_to_deliver(share)) {
    cls_prune(shortlist->entries, count, k, spare);
    count = k;
  }
  cls_deliver(shortlist->entries, count, share, CLS_ARGS);
}
