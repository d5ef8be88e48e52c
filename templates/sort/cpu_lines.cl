// A CPU worker's part of a radix pass. Items go out a line at a time: single stores to so many places would miss the
// cache and the TLB.
#include "sort/common.cl"

// The items that a bin gathers before they are written. Each write costs a mispredicted branch, so lines are as long as
// the stack allows. A GPU, which has few bins, has least room.
#define CLS_ITEM_BYTES (sizeof(cls_key) + CLS_HAS_PAYLOAD * sizeof(cls_payload))
#define CLS_LINE (CLS_BINS <= 128 || CLS_ITEM_BYTES > 16 ? 16 : CLS_ITEM_BYTES > 8 ? 32 : 64)
#define CLS_KEYS_AT_ONCE 256  // The keys whose bins are worked out together, so that it vectorises.

// The processor's own prefetching stops at the end of each page.
CLS_INLINE void cls_fetch_keys(global const cls_key* keys) {
  for (int at = 0; at < CLS_KEYS_AT_ONCE * (int)sizeof *keys; at += 64) CLS_FETCH_LINE(keys, 4096 + at);
}

CLS_INLINE void cls_find_digits(uint* bins, global const cls_key* keys, int count, int pass, CLS_PARAMS) {
  for (int k = 0; k < count; ++k) bins[k] = cls_digit(keys[k], pass, CLS_ARGS);
}

// In two sets, so that a run of equal keys does not wait on one counter.
CLS_INLINE void cls_count_bins(cls_count counts[2][CLS_BINS], const uint* bins, int count) {
#pragma unroll 8
  for (int k = 0; k < count; ++k) ++counts[k & 1][bins[k]];
}

typedef struct __attribute__((aligned(64))) {
  cls_key keys[CLS_LINE];
#if CLS_HAS_PAYLOAD
  cls_payload payloads[CLS_LINE] __attribute__((aligned(64)));
#endif
} cls_line;

CLS_INLINE void cls_write_whole(global void* to, const void* from, int bytes) {
  if (bytes % 64 == 0 && (size_t)to % 64 == 0) {
    for (int k = 0; k < bytes / 64; ++k) CLS_STORE_LINE(((const uint16*)from)[k], (global uint16*)to + k);
  } else {
    CLS_PLAIN_LOOP
    for (int k = 0; k < bytes / 16; ++k) vstore16(((const uchar16*)from)[k], k, (global uchar*)to);
  }
}

// Writes the items of a line that belong at [begin, end).
CLS_INLINE void cls_write_line(const cls_line* line, cls_count begin, cls_count end, cls_route route) {
  if (end - begin == CLS_LINE) {
    cls_write_whole(route.keys_to + begin, line->keys, sizeof line->keys);
#if CLS_HAS_PAYLOAD
    cls_write_whole(route.payloads_to + begin, line->payloads, sizeof line->payloads);
#endif
    return;
  }
  CLS_PLAIN_LOOP
  for (cls_count at = begin; at < end; ++at) {
    route.keys_to[at] = line->keys[at % CLS_LINE];
#if CLS_HAS_PAYLOAD
    route.payloads_to[at] = line->payloads[at % CLS_LINE];
#endif
  }
}

// Takes `count` items from `base` on. A bin's items go from its place in `starts` on, and have come up to `next`.
CLS_INLINE void cls_add_to_lines(cls_line* lines, const cls_count* starts, cls_count* next, const uint* bins, long base,
                                 int count, cls_route route) {
  for (int k = 0; k < count; ++k) {
    const uint bin = bins[k];
    const cls_count at = next[bin]++;
    lines[bin].keys[at % CLS_LINE] = route.keys_from[base + k];
#if CLS_HAS_PAYLOAD
    lines[bin].payloads[at % CLS_LINE] = cls_payload_at(route.payloads_from, base + k);
#endif
    if (at % CLS_LINE == CLS_LINE - 1) cls_write_line(lines + bin, max(at + 1 - CLS_LINE, starts[bin]), at + 1, route);
  }
}

CLS_INLINE void cls_flush_lines(const cls_line* lines, const cls_count* starts, const cls_count* next,
                                cls_route route) {
  for (int bin = 0; bin < CLS_BINS; ++bin) {
    cls_write_line(lines + bin, max(next[bin] / CLS_LINE * CLS_LINE, starts[bin]), next[bin], route);
  }
}
