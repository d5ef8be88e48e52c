// A merge sort's first launch on a CPU. A work-item sorts a tile in its cache, by merges to and fro between two arrays.
#include "merge/sort_runs.cl"
#include "merge/tile_cpu.cl"

typedef struct {
  global cls_key* keys;
  global cls_payload* values;
} cls_pairs;

CLS_INLINE void cls_sort_stretch(long begin, long end, cls_pairs result, cls_pairs spare, CLS_PARAMS) {
  const bool has_odd_rounds = clz(end - begin - 1) % 2;
  cls_pairs from = has_odd_rounds ? spare : result, to = has_odd_rounds ? result : spare;
  for (long i = begin; i < end; ++i) cls_copy_input(from.keys, from.values, i, CLS_ARGS);
  for (long length = 1; length < end - begin; length *= 2) {
    for (long at = begin; at < end; at += 2 * length) {
      const cls_runs runs = cls_runs_at(from.keys, from.values, at, min(at + length, end), min(at + 2 * length, end));
      cls_merge_runs(runs, to.keys + at, to.values + at, CLS_ARGS);
    }
    const cls_pairs merged = to;
    to = from;
    from = merged;
  }
}

CLS_KERNEL(1)
void CLS_NAME(first)(global cls_key* to, global cls_payload* to_values, global cls_key* spare,
                     global cls_payload* spare_values, global ulong* words, long epoch, CLS_KERNEL_PARAMS) {
  CLS_ENTER_ALONE();
  const cls_pairs result = {to, to_values}, other = {spare, spare_values};
  for (long base = cls_group() * CLS_TILE; base < cls_n; base += cls_groups() * CLS_TILE) {
    const long tile_end = min(base + CLS_TILE, cls_n);
    for (long begin = base, end; begin < tile_end; begin = end) {
      end = CLS_HAS_SEGMENTS ? begin + 1 : tile_end;
      while (end < tile_end && cls_joins[end]) ++end;
      cls_sort_stretch(begin, end, result, other, CLS_ARGS);
    }
  }
}
