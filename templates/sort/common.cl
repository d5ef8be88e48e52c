// What all radix sort kernels share. They see no snippet, so all specs with the same types share a program.
// A pass moves the keys and their payloads stably by one digit of CLS_DIGIT_BITS, between a spare array and the output.
// CLS_PARAMS has these, the first four also for the payloads:
//   cls_key_input, cls_key_offset  The input. With an offset of -1 there is none: the keys start in the spare, and a
//                                  payload is the index.
//   cls_key_output, cls_key_spare
//   cls_flip                       The bits to invert: the sign of a signed key, and all for a descending sort.
//   cls_key_bits                   How many low bits count.
//   cls_keeps_keys                 If not, the last pass need not write them.
#include "base/key.cl"
#include "block/count.cl"

// The number to sort by, in ascending order.
CLS_INLINE cls_key cls_order(cls_key key, CLS_PARAMS) {
  const cls_key counted = cls_key_bits == CLS_KEY_BITS ? (cls_key)-1 : ((cls_key)1 << (int)cls_key_bits) - 1;
  return CLS_FRACTION_BITS ? cls_float_order(key) ^ (cls_key)cls_flip : (key ^ (cls_key)cls_flip) & counted;
}

CLS_INLINE uint cls_digit(cls_key key, int pass, CLS_PARAMS) {
  return (uint)(cls_order(key, CLS_ARGS) >> pass * CLS_DIGIT_BITS) % CLS_BINS;
}

// Even with no bits there is one, which copies.
CLS_INLINE int cls_pass_count(CLS_PARAMS) { return max(((int)cls_key_bits + CLS_DIGIT_BITS - 1) / CLS_DIGIT_BITS, 1); }
CLS_INLINE ulong cls_all_passes(CLS_PARAMS) { return ~0UL >> (64 - cls_pass_count(CLS_ARGS)); }

CLS_INLINE global const cls_key* cls_first_keys(CLS_PARAMS) {
  return cls_key_offset >= 0 ? cls_key_input + cls_key_offset : cls_key_spare;
}

typedef struct {
  global const cls_key* keys_from;
  global cls_key* keys_to;
  global const cls_payload* payloads_from;  // Null for the index.
  global cls_payload* payloads_to;
  int number;  // Of the passes before this one.
  bool writes_keys;
} cls_route;

// `passes` has a bit for each pass that runs. The arrays alternate so that the last of them writes the output; only
// keys that start in the spare may end there.
CLS_INLINE cls_route cls_route_of(int pass, ulong passes, CLS_PARAMS) {
  const int earlier = popcount(passes & ((1UL << pass) - 1)), later = popcount(passes >> pass) - 1;
  const bool payloads_go_out = later % 2 == 0, keys_go_out = cls_key_offset >= 0 ? payloads_go_out : earlier % 2 == 0;
  cls_route route;
  route.keys_from = earlier == 0 ? cls_first_keys(CLS_ARGS) : keys_go_out ? cls_key_spare : cls_key_output;
  route.keys_to = keys_go_out ? cls_key_output : cls_key_spare;
  route.payloads_from = earlier == 0      ? (cls_payload_offset >= 0 ? cls_payload_input + cls_payload_offset : 0)
                        : payloads_go_out ? cls_payload_spare
                                          : cls_payload_output;
  route.payloads_to = payloads_go_out ? cls_payload_output : cls_payload_spare;
  route.number = earlier;
  route.writes_keys = cls_keeps_keys || later > 0;
  return route;
}

CLS_INLINE cls_payload cls_index_payload(long i) {
  union {
    cls_payload payload;
    CLS_PAYLOAD_WORD index;
  } both;
  both.index = i;
  return both.payload;
}

CLS_INLINE cls_payload cls_payload_at(global const cls_payload* payloads, long i) {
  return payloads ? payloads[i] : cls_index_payload(i);
}
