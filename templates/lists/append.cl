// What `generate` appends to. This comes after the user's preamble, so it uses only generated names.
// Counting is writing with no room. Both passes are then one kernel, in which the compiler cannot round a float
// comparison in two ways, and no entry can land outside its object's list.
// The prelude supplies CLS_LISTS, their number, and the switch CLS_DEBUG.
typedef struct {
  global void* cls_entries[CLS_LISTS];  // This object's.
  ulong cls_room[CLS_LISTS];
  ulong cls_appended[CLS_LISTS];
  ulong cls_digest;  // Of all appends, under CLS_DEBUG.
} cls_lists;

#define LIST_ARG_DECL cls_lists *cls_state,
#define LIST_ARGS cls_state,

CLS_INLINE void cls_digest_word(cls_lists* cls_state, ulong cls_word) {
  cls_state->cls_digest = (cls_state->cls_digest ^ cls_word) * 0x9e3779b97f4a7c15UL + 1;
  cls_state->cls_digest ^= cls_state->cls_digest >> 29;
}

#define CLS_DIGEST_BYTES(cls_begin, cls_end) \
  for (int cls_at = cls_begin; cls_at < cls_end; ++cls_at) cls_digest_word(cls_state, ((uchar*)&cls_entry)[cls_at]);

// A list that shares no count is its own mother. `cls_digest_entry` is CLS_DIGEST_BYTES for all that is not padding.
#define CLS_DEFINE_APPEND(cls_list, cls_mother, cls_digest_entry)                             \
  CLS_INLINE void cls_append##cls_list(cls_lists* cls_state, cls_entry##cls_list cls_entry) { \
    if (cls_list == cls_mother) ++cls_state->cls_appended[cls_list];                          \
    const ulong cls_slot = cls_state->cls_appended[cls_mother] - 1;                           \
    if (cls_slot < cls_state->cls_room[cls_list]) {                                           \
      ((global cls_entry##cls_list*)cls_state->cls_entries[cls_list])[cls_slot] = cls_entry;  \
    }                                                                                         \
    if (CLS_DEBUG) {                                                                          \
      cls_digest_word(cls_state, 256 + cls_list);                                             \
      cls_digest_entry                                                                        \
    }                                                                                         \
  }
