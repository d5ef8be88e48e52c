// A search for needles in any order. Each load from another part of memory is dear, so it goes down an *index*, whose
// levels each have every 2^CLS_STEPS-th key of the one below, and takes CLS_STEPS steps among neighbours in each. Level
// 0 is the keys, and may be the only one. In the top level it begins with evenly spaced samples in local memory.
#include "search/common.cl"

// Of a level from 1 on. They lie from the top down, each aligned.
CLS_INLINE long cls_level_start(int level, CLS_PARAMS) {
  return 1L << (64 - clz(cls_key_capacity - 1)) >> (CLS_STEPS * (level + 1) - 1);
}

CLS_INLINE cls_global_keys cls_level(global const cls_key* index, int level, CLS_PARAMS) {
  return level > 0 ? index + cls_level_start(level, CLS_ARGS) : cls_keys + cls_keys_at;
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(index)(global cls_key* restrict index, long top, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long size = cls_key_count(CLS_ARGS) >> CLS_STEPS, end = min(cls_tiles_share(size, cls_group() + 1), size);
  for (long k = cls_tiles_share(size, cls_group()) + get_local_id(0); k < end; k += CLS_GROUP_SIZE) {
    const long rank = (k + 1) << CLS_STEPS;
    const cls_key key = cls_keys[cls_keys_at + rank - 1];
    for (int level = 1; level <= top && (rank & ((1L << CLS_STEPS * level) - 1)) == 0; ++level)
      index[cls_level_start(level, CLS_ARGS) + (rank >> CLS_STEPS * level) - 1] = key;
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(anywhere)(global CLS_INDEX* restrict found, global const cls_key* restrict index, long top,
                        CLS_KERNEL_PARAMS) {
  local cls_key samples[CLS_SAMPLES];  // A tree, in which node k has the children 2k and 2k + 1.
  CLS_ENTER();
  const long begin = cls_tiles_share(cls_n, cls_group()), end = min(cls_tiles_share(cls_n, cls_group() + 1), cls_n);
  const cls_global_keys sampled = cls_level(index, top, CLS_ARGS);
  const long key_count = cls_key_count(CLS_ARGS), size = key_count >> CLS_STEPS * top;
  const int depth = 63 - clz(clamp(min(size + 1, end - begin), 1L, (long)CLS_SAMPLES)), leaves = 1 << depth;
  const long spacing = (size >> depth) + 1;
  CLS_LOOP_HINT(vectorize(disable))  // PoCL 3.1 would restart `node` in the remainder.
  for (int node = 1 + get_local_id(0); node < leaves; node += CLS_GROUP_SIZE) {
    const int row = 31 - clz(node), rank = (2 * (node - (1 << row)) + 1) << (depth - 1 - row);
    samples[node] = sampled[min(rank * spacing, size) - 1];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (long base = begin; base < end; base += CLS_TILE) {
    cls_key needles[CLS_ITEMS];
    cls_place places[CLS_ITEMS];
    cls_load_needles(needles, base, CLS_ARGS);
    CLS_FOR_ROWS(row) places[row] = 1;
    for (int step = 0; step < depth; ++step) {
      CLS_FOR_NEEDLES(row) {
        places[row] += places[row] + cls_is_before(samples[places[row]], needles[row], CLS_IS_UPPER, CLS_ARGS);
      }
    }
    CLS_FOR_ROWS(row) places[row] = min((long)(places[row] - leaves) * spacing, size + 1 - spacing);
    cls_global_advance(sampled, spacing - 1, needles, CLS_IS_UPPER, places, CLS_ARGS);
    for (int level = top - 1; level >= 0; --level) {
      const cls_place count = key_count >> CLS_STEPS * level, length = min(count, (cls_place)(1 << CLS_STEPS) - 1);
      CLS_FOR_ROWS(row) places[row] = min(places[row] << CLS_STEPS, count - length);
      cls_global_advance(cls_level(index, level, CLS_ARGS), length, needles, CLS_IS_UPPER, places, CLS_ARGS);
    }
    cls_store_places(found, base, places, CLS_ARGS);
  }
  CLS_RECONVERGE();
  CLS_LEAVE();
}
