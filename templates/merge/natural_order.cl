// The order of keys that have no snippet, as in a sort. CLS_NUMBER is their type, unless CLS_COMPARES_BITS.
#include "base/key.cl"

CLS_INLINE bool cls_less(cls_key a, cls_key b, CLS_PARAMS) {
#ifdef CLS_HAS_RADIX_ORDER  // In either direction, and by any number of low bits.
  if (CLS_FRACTION_BITS) a = cls_float_order(a), b = cls_float_order(b);
  return (cls_key)((a ^ cls_flip) & cls_mask) < (cls_key)((b ^ cls_flip) & cls_mask);
#elif CLS_COMPARES_BITS
  return cls_float_order(a) < cls_float_order(b);
#else
  const union {
    cls_key bits;
    CLS_NUMBER number;
  } left = {a}, right = {b};
  return !(left.number >= right.number) && left.number == left.number;  // NaNs are last.
#endif
}
