// The map that counts or writes one object's entries. It also visits the index after the last object, whose count is 0.
// For each list CLS_PARAMS has its cls_entries, absent while counting or if it is omitted, and its mother's
// cls_positions: first the counts, then the starts. The words cls_given have a bit for each of these arrays.
// cls_pass is odd while counting. cls_aside has the stash, or under CLS_DEBUG a digest for each object.
// Those two serve twice, since more parameters would lower the number of lists that fit a driver's limit.
// CLS_FOR_EACH_LIST(f) applies f to each list, its mother and its word.
void cls_generate(long object, cls_lists* lists, CLS_PARAMS);

#define CLS_HAS_ENTRIES(list, word) (cls_given##word >> (list % 32 * 2) & 1)
#define CLS_HAS_POSITIONS(list, word) (cls_given##word >> (list % 32 * 2) & 2)

// Under counted dispatch each list has a capacity. And unless cls_lengths_at is -1, the last index tells cls_lengths
// how many indices there are while counting, and after that each list's total.
#if CLS_IS_COUNTED
#define CLS_POSITION(list, mother, i) min(cls_positions##mother[i], (CLS_COUNT)cls_capacity##list)
#define CLS_STORE_TOTAL(list, mother, word) \
  if (CLS_HAS_ENTRIES(list, word)) cls_lengths[1 + list] = min(cls_positions##mother[i], (CLS_COUNT)CLS_LARGEST_INDEX);
#else
#define CLS_POSITION(list, mother, i) cls_positions##mother[i]
#endif

#define CLS_OPEN(list, mother, word)                                  \
  if (CLS_HAS_ENTRIES(list, word)) {                                  \
    const CLS_COUNT start = CLS_POSITION(list, mother, i);            \
    lists.cls_entries[list] = cls_entries##list + start;              \
    lists.cls_room[list] = CLS_POSITION(list, mother, i + 1) - start; \
  }

// With CLS_STASHES, nothing could show how often `generate` runs. The counting pass then keeps each list's first
// entries in a *stash* of cls_pass / 2 bytes, and the second pass runs it only for an object with a list that did not
// fit.
#if CLS_STASHES
#define CLS_STASH_ROOM(list) (cls_pass / 2 / sizeof(cls_entry##list))
#define CLS_STASH(list, i) \
  ((global cls_entry##list*)((global char*)cls_aside + ((i)*CLS_LISTS + list) * (cls_pass / 2)))
#define CLS_OPEN_STASH(list, mother, word)      \
  lists.cls_entries[list] = CLS_STASH(list, i); \
  lists.cls_room[list] = CLS_STASH_ROOM(list);

// On a GPU a few neighbours copy all their lists together, so that their stores are neighbours too.
#define CLS_COPIERS(list) (CLS_MAP_GROUP_SIZE == 1 || sizeof(cls_entry##list) >= 32 ? 1 : 16)
#define CLS_EMPTY_STASH(list, mother, word)                                                         \
  if (CLS_HAS_ENTRIES(list, word)) {                                                                \
    const long first = i - i % CLS_COPIERS(list), end = min(first + CLS_COPIERS(list), cls_n - 1);  \
    for (long object = first; object < end; ++object) {                                             \
      const CLS_COUNT start = CLS_POSITION(list, mother, object),                                   \
                      size = CLS_POSITION(list, mother, object + 1) - start;                        \
      for (int k = i - first; k < (size <= CLS_STASH_ROOM(list) ? (int)size : 0); k += end - first) \
        cls_entries##list[start + k] = CLS_STASH(list, object)[k];                                  \
    }                                                                                               \
    if (lists.cls_room[list] <= CLS_STASH_ROOM(list)) lists.cls_room[list] = 0;                     \
    is_needed |= lists.cls_room[list] != 0;                                                         \
  }
#endif

// A count that does not fit saturates, and so does the scan of the counts.
#define CLS_STORE_COUNT(list, mother, word)                                         \
  if (list == mother && CLS_HAS_POSITIONS(list, word)) {                            \
    cls_positions##mother[i] = min(lists.cls_appended[list], (ulong)(CLS_COUNT)-1); \
  }

CLS_INLINE void cls_apply(long i, CLS_PARAMS) {
  const bool cls_is_counting = cls_pass % 2;
  cls_lists lists = {{0}};
  if (i < cls_n - 1) {
    CLS_FOR_EACH_LIST(CLS_OPEN)
#if CLS_STASHES
    bool is_needed = cls_is_counting;
    CLS_FOR_EACH_LIST(CLS_EMPTY_STASH)
    if (!is_needed) return;
    if (cls_is_counting) {
      CLS_FOR_EACH_LIST(CLS_OPEN_STASH)
    }
#endif
    cls_generate(i, &lists, CLS_ARGS);
  }
  if (cls_is_counting) {
    CLS_FOR_EACH_LIST(CLS_STORE_COUNT)
  }
#if CLS_IS_COUNTED
  if (i == cls_n - 1 && cls_lengths_at >= 0) {
    if (cls_is_counting) cls_lengths[0] = cls_n;
    CLS_FOR_EACH_LIST(CLS_STORE_TOTAL)
  }
#endif
  if (CLS_DEBUG) cls_aside[i] = cls_is_counting ? lists.cls_digest : cls_aside[i] ^ lists.cls_digest;
}
