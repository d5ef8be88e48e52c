// The kernels for short segments, and for the elements in none. They follow sort/pack_cpu.cl or sort/pack_gpu.cl.
// If the host knows that all segments have one `size`, there is no list. Otherwise that is 0.
void cls_sort_pack(local cls_pack_storage* storage, cls_pack pack, cls_count size, CLS_PARAMS);

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(packs)(long size, long count, CLS_KERNEL_PARAMS) {
  local cls_pack_storage storage;
  CLS_ENTER();
  const int size_class = cls_class_of(max(size, 1L)), shift = cls_pack_shift(size_class, CLS_PACK_BITS);
  if (size > 0) count = min(count, cls_divide_up(cls_n, size));
  const uint first = cls_group() + (size > 0 ? 0 : CLS_SIZE_CLASSES->units_from[cls_last_short + 1]);
  const uint end = size > 0 ? (count + (1L << shift) - 1) >> shift : CLS_SIZE_CLASSES->units_from[0];
  if (first >= end) return;
  CLS_FOR_OWN_UNITS(unit, first, end) {
    const long before = (long)unit << shift;
    cls_pack pack = {before, min(count - before, 1L << shift), size_class};
    if (size == 0) pack = cls_pack_at(CLS_SIZE_CLASSES, unit, CLS_PACK_BITS);
    cls_sort_pack(&storage, pack, size, CLS_ARGS);
  }
  CLS_LEAVE();
}

CLS_INLINE void cls_copy_share(long begin, long end, CLS_PARAMS) {
  const cls_route route = cls_route_of(0, 1, CLS_ARGS);
  const long first = begin + cls_even_share(end - begin, cls_group(), cls_groups()) + get_local_id(0);
  const long last = begin + cls_even_share(end - begin, cls_group() + 1, cls_groups());
  for (long i = first; route.writes_keys && i < last; i += CLS_GROUP_SIZE) route.keys_to[i] = route.keys_from[i];
  cls_copy_payloads(route, first, route.payloads_to + first, last - first, CLS_GROUP_SIZE);
}

// Comes first, and copies all that the others may leave out. So each index in the results is one that exists.
CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(gaps)(long size, long count, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  long begin = 0, end = size * count;
  if (size == 0 && !CLS_SIZE_CLASSES->are_too_many) {
    begin = CLS_SIZE_CLASSES->covered_begin;
    end = CLS_SIZE_CLASSES->covered_end;
  }
  if (begin > 0) cls_copy_share(0, begin, CLS_ARGS);
  if (end < cls_n) cls_copy_share(end, cls_n, CLS_ARGS);
  CLS_LEAVE();
}
