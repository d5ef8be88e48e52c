// The map that counts, for each probe, the sorted keys whose codes are below it, or with cls_is_inclusive not above it.
// A probe is cls_first_probe + i, or with cls_has_probes what cls_counts[i] held.
#include "base/key.cl"

typedef ulong cls_query;

CLS_INLINE bool cls_precedes(long index, cls_query probe, CLS_PARAMS) {
  const cls_key bits = cls_keys[cls_keys_at + index];
  const ulong code = ((CLS_FRACTION_BITS ? cls_float_order(bits) : bits) ^ cls_flip) & cls_mask;
  return code < probe || (cls_is_inclusive && code == probe);
}

#define CLS_PREFIX cls
#include "block/search.cl"
#undef CLS_PREFIX

CLS_INLINE void cls_apply(long i, CLS_PARAMS) {
  const long size = cls_least_count(cls_key_count, cls_key_count_at, cls_key_count_form, cls_capacity);
  cls_counts[i] = cls_partition_point(size, cls_has_probes ? cls_counts[i] : cls_first_probe + i, CLS_ARGS);
}
