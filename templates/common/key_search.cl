// The map that counts, for each probe, the sorted keys that come before it, or with cls_is_inclusive not after it.
CLS_INLINE void cls_apply(long i, CLS_PARAMS) {
  const ulong probe = cls_probes[i];
  long begin = 0, end = cls_size;
  while (begin < end) {
    const long middle = begin + (end - begin) / 2;
    const cls_key bits = cls_keys[middle];
    const ulong code = ((CLS_FRACTION_BITS ? cls_float_order(bits) : bits) ^ cls_flip) & cls_mask;
    if (code < probe || (cls_is_inclusive && code == probe)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  cls_probes[i] = begin;
}
