// The debug sort: one work-item, and a plain counting sort for each digit.
#include "sort/common.cl"

CLS_KERNEL(1) void CLS_NAME(sequential)(CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  for (int pass = 0; pass < cls_pass_count(CLS_ARGS); ++pass) {
    const cls_route route = cls_route_of(pass, cls_all_passes(CLS_ARGS), CLS_ARGS);
    long next[CLS_BINS + 1] = {0};
    for (long i = 0; i < cls_n; ++i) ++next[cls_digit(route.keys_from[i], pass, CLS_ARGS) + 1];
    for (int bin = 1; bin < CLS_BINS; ++bin) next[bin] += next[bin - 1];
    for (long i = 0; i < cls_n; ++i) {
      const long to = next[cls_digit(route.keys_from[i], pass, CLS_ARGS)]++;
      if (route.writes_keys) route.keys_to[to] = route.keys_from[i];
      if (CLS_HAS_PAYLOAD) route.payloads_to[to] = cls_payload_at(route.payloads_from, i);
    }
  }
  CLS_LEAVE();
}
