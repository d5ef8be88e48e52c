// A search for sorted needles on a CPU. A tile's bracket begins at the last place of the tile before, and doubles until
// it is long enough.
#include "search/common.cl"

CLS_KERNEL(1) void CLS_NAME(between)(global CLS_INDEX* found, global CLS_INDEX* found_too, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const long key_count = cls_key_count(CLS_ARGS), end = cls_tiles_share(cls_n, cls_group() + 1);
  cls_place low = 0;
  for (long base = cls_tiles_share(cls_n, cls_group()); base < end; base += CLS_TILE) {
    const cls_global_keys keys = cls_keys + cls_keys_at + low;
    cls_key needles[CLS_ITEMS];
    cls_place places[CLS_ITEMS], seconds[CLS_ITEMS];
    cls_load_needles(needles, base, CLS_ARGS);
    const long left = key_count - low;
    long length = 7;
    while (length < left && cls_is_before(keys[length], needles[CLS_ITEMS - 1], true, CLS_ARGS)) length += length + 1;
    cls_global_search(keys, min(length, left), needles, places, seconds, CLS_ARGS);
    cls_report(found, found_too, base, low, places, seconds, CLS_ARGS);
    low = cls_bracket_begin(places[CLS_ITEMS - 1]);
  }
}
