// A set operation in two launches over the same shares, in which no group waits for another. The first leaves each
// share's keys in `held`, from the share's own place on, and the second moves them together.
#include "merge/sets.cl"
#define CLS_PREFIX cls_count
#include "block/scan.cl"
#undef CLS_PREFIX

// From sets_cpu.cl or sets_gpu.cl.
long cls_sift_part(local cls_sieve* sieve, cls_runs part, global cls_key* to, CLS_PARAMS);

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(sift)(global const long* cuts, global cls_key* held, global cls_count* totals, CLS_KERNEL_PARAMS) {
  local cls_sieve sieve;
  CLS_ENTER();
  const long tiles = cls_tiles(cls_n), end = cls_even_share(tiles, cls_group() + 1, cls_groups());
  if (cls_is_spare(tiles)) return;
  long tile = cls_even_share(tiles, cls_group(), cls_groups()), kept = 0;
  held += cls_part_of_tile(cuts, tile, CLS_ARGS).place;
  do {
    kept += cls_sift_part(&sieve, cls_part_of_tile(cuts, tile, CLS_ARGS), held + kept, CLS_ARGS);
    if (get_local_id(0) == 0) totals[cls_group()] = kept;
    CLS_RECONVERGE();
  } while (++tile < end);
  CLS_LEAVE();
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(move)(global const long* cuts, global const cls_key* restrict held, global const cls_count* totals,
                    CLS_KERNEL_PARAMS) {
  local cls_count_group_storage partials;
  CLS_ENTER();
  const long tiles = cls_tiles(cls_n), group = cls_group();
  if (cls_is_spare(tiles)) return;
  cls_count before = 0;
  for (long earlier = get_local_id(0); earlier < group; earlier += CLS_GROUP_SIZE) before += totals[earlier];
  cls_count_scan_group(partials, before, CLS_ARGS);
  before = cls_count_group_total(partials, CLS_ARGS);

  held += cls_part_of_tile(cuts, cls_even_share(tiles, group, cls_groups()), CLS_ARGS).place;
  const long kept = cls_fitting(before, totals[group], CLS_ARGS);
#pragma unroll 4
  for (long k = get_local_id(0); k < kept; k += CLS_GROUP_SIZE) cls_kept[before + k] = held[k];
  if (get_local_id(0) == 0 && group + 1 == cls_busy_groups(tiles))
    *cls_out_count = cls_fitting(0, before + kept, CLS_ARGS);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
