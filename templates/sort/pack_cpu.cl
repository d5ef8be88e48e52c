// A worker sorts a pack's segments one by one. It orders copies of its own, since another may be writing a segment that
// overlaps. For those, each worker has two stretches of the spares, as long as the largest short class.
#include "sort/cpu_bucket.cl"
#include "sort/segments.cl"

#define CLS_FEW_TO_RANK 4
#define CLS_MOST_TO_RANK 64

typedef uint cls_pack_storage;  // Unused.

// A key's rank is the number of those that go before it, which takes no branch that could be mispredicted.
CLS_INLINE void cls_rank_few(cls_key* ranks, global const cls_key* keys, int size, CLS_PARAMS) {
  cls_key orders[CLS_FEW_TO_RANK];
#pragma unroll
  for (int k = 0; k < CLS_FEW_TO_RANK; ++k)
    orders[k] = cls_order(keys[min(k, size - 1)], CLS_ARGS) | (k < size ? 0 : (cls_key)-1);
#pragma unroll
  for (int own = 0; own < CLS_FEW_TO_RANK; ++own) {
    ranks[own] = 0;
#pragma unroll
    for (int k = 0; k < CLS_FEW_TO_RANK; ++k)
      ranks[own] += k < own ? orders[k] <= orders[own] : orders[k] < orders[own];
  }
}

// The same, for sixteen keys at once.
CLS_INLINE void cls_rank_many(cls_key* ranks, global const cls_key* keys, int size, CLS_PARAMS) {
  cls_key orders[CLS_MOST_TO_RANK];
  for (int k = 0; k < size; k += 16) vstore16((cls_keys)0, 0, orders + k);
  CLS_LOOP_HINT(interleave_count(1))
  for (int k = 0; k < size; ++k) orders[k] = cls_order(keys[k], CLS_ARGS);
  for (int first = 0; first < size; first += 16) {
    const cls_keys own = vload16(0, orders + first);
    const cls_keys places = (cls_keys)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) + (cls_key)first;
    cls_keys before = 0;
    for (int k = 0; k < size; ++k) {
      const cls_keys other = orders[k];
      before = select(before, before + (cls_key)1, (other < own) | ((other == own) & ((cls_keys)(cls_key)k < places)));
    }
    vstore16(before, 0, ranks + first);
  }
}

CLS_INLINE void cls_sort_by_ranks(cls_route route, long from, cls_items to, int size, CLS_PARAMS) {
  cls_key ranks[CLS_MOST_TO_RANK];
  if (size <= CLS_FEW_TO_RANK) {
    cls_rank_few(ranks, route.keys_from + from, size, CLS_ARGS);
  } else {
    cls_rank_many(ranks, route.keys_from + from, size, CLS_ARGS);
  }
  CLS_LOOP_HINT(vectorize(disable) unroll(disable))
  for (int k = 0; k < size; ++k) {
    if (route.writes_keys) to.keys[ranks[k]] = route.keys_from[from + k];
    if (CLS_HAS_PAYLOAD) to.payloads[ranks[k]] = cls_payload_at(route.payloads_from, from + k);
  }
}

CLS_INLINE void cls_sort_copy(cls_route route, long from, cls_items to, long size, CLS_PARAMS) {
  const long room = 1L << cls_last_short, own = 2 * room * cls_group();
  const cls_items home = cls_items_at(cls_key_spare, cls_payload_spare, own);
  for (long k = 0; k < size; ++k) home.keys[k] = route.keys_from[from + k];
  cls_copy_payloads(route, from, home.payloads, size, 1);
  cls_sort_bucket(home, cls_items_at(cls_key_spare, cls_payload_spare, own + room), size, CLS_ARGS);
  for (long k = 0; route.writes_keys && k < size; ++k) to.keys[k] = home.keys[k];
  for (long k = 0; CLS_HAS_PAYLOAD && k < size; ++k) to.payloads[k] = home.payloads[k];
}

CLS_INLINE void cls_sort_pack(local cls_pack_storage* storage, cls_pack pack, cls_count size, CLS_PARAMS) {
  for (int which = 0; which < pack.count; ++which) {
    const cls_span span = cls_span_in(pack, which, size, CLS_ARGS);
    const cls_count origin = cls_origin_of(span, CLS_ARGS);
    const cls_route route = cls_route_from(origin, 0, 1, CLS_ARGS);
    const cls_items to = cls_items_at(cls_key_output, cls_payload_output, span.begin);
    if (span.size <= CLS_MOST_TO_RANK) {
      cls_sort_by_ranks(route, span.begin - origin, to, span.size, CLS_ARGS);
    } else {
      cls_sort_copy(route, span.begin - origin, to, span.size, CLS_ARGS);
    }
  }
}
