// Top-k for a k that fits a group's shortlist. A group streams through a share of `span` keys of a segment. If a
// segment has several shares, each leaves a list of its best entries, and the `merge` kernel treats those lists as
// keys, in wider shares, until one is left.
#include "top_k/sort.cl"

typedef struct {
  cls_segment segment;
  long first;                     // The place of its first key.
  cls_place length;               // In keys, or in entries of the lists.
  int k;                          // At most the length.
  global const cls_entry* lists;  // What it reads in the `merge` kernel.
  global cls_entry* list;         // What it writes; null for the results.
} cls_share;

// How many entries the lists of `span` keys each have for that many keys. Only the last list can be short.
CLS_INLINE long cls_listed(long keys, long span, long k) { return keys / span * k + min(keys % span, k); }

// `lower_lists` and `lists` are the segment's.
CLS_INLINE cls_share cls_share_of(cls_segment segment, long which, long span, bool merges, long lower_span,
                                  global const cls_entry* lower_lists, bool leaves_list, global cls_entry* lists,
                                  CLS_PARAMS) {
  cls_share share = {segment, which * span};
  const long k = segment.k, keys = clamp(segment.size - share.first, 0L, k > 0 ? span : 0);
  share.length = merges ? cls_listed(keys, lower_span, k) : keys;
  share.k = min(keys, k);
  share.lists = merges ? lower_lists + share.first / lower_span * k : 0;
  share.list = leaves_list ? lists + which * k : 0;
  if (!leaves_list && get_local_id(0) == 0) cls_emit_count(segment, CLS_ARGS);
  return share;
}

// The spans of all levels are multiples of `first_span`, which that many `first_shares` have.
CLS_INLINE cls_share cls_own_share(bool merges, long shares, long span, global cls_entry* lists, long lower_shares,
                                   long lower_span, global const cls_entry* lower_lists, long first_shares,
                                   long first_span, CLS_PARAMS) {
  const uint number = (uint)cls_group() / (uint)shares, which = (uint)cls_group() % (uint)shares;
  const cls_segment segment = cls_segment_at(number, CLS_ARGS);
  if (CLS_IS_COUNTED && first_shares > 1) {
    const long fitted = cls_fitted_span(segment, first_shares, first_span, CLS_TILE);
    span = span / first_span * fitted;
    lower_span = lower_span / first_span * fitted;
  }
  return cls_share_of(segment, which, span, merges, lower_span, lower_lists + number * lower_shares * cls_width,
                      shares > 1, lists + number * shares * cls_width, CLS_ARGS);
}

// A group goes through the motions for an empty share: PoCL 7's compiler crashes on a branch around its barriers.
#define CLS_SKIPS(share) (CLS_GROUP_SIZE == 1 && share.k == 0)

#define CLS_FEW_ENTRIES 128  // So many entries are sorted sooner by counting.

// How many entries cls_deliver may be given.
CLS_INLINE int cls_most_to_deliver(cls_share share) {
  return CLS_SORTS && !share.list ? max(share.k, min(share.k + share.k / 2, CLS_FEW_ENTRIES)) : share.k;
}

CLS_INLINE void cls_deliver(local cls_entry* entries, int count, cls_share share, CLS_PARAMS) {
  const bool sorts = CLS_SORTS && !share.list;
  cls_merge_runs(entries, count, 1, sorts && count > CLS_FEW_ENTRIES ? count : 0);
#pragma unroll 1
  for (int slot = get_local_id(0); slot < count; slot += CLS_GROUP_SIZE) {
    const int rank = sorts && count <= CLS_FEW_ENTRIES ? cls_rank_among(entries, count, entries[slot]) : slot;
    if (share.list) {
      share.list[rank] = entries[slot];
    } else if (rank < share.k) {
      cls_emit(share.segment, rank, entries[slot], CLS_ARGS);
    }
  }
}
