// A random fill on a GPU. Each work-item steps one chunk in registers, so eight make a band. Neighbouring work-items
// then take neighbouring units of the batches, so that their stores are contiguous wherever the fill and the array
// begin.
#include "random/common.cl"

#define CLS_BANDS (CLS_GROUP_SIZE / 8)
#define CLS_PER_BATCH (CLS_PER_ROW * CLS_ITEMS)

CLS_INLINE void cls_put_batches(local const uint* batches, long base, uint rows, local cls_shared* shared, CLS_PARAMS) {
  // The units from `base` that belong to the fill. A group spans at most 2^31.
  const uint begin = clamp(-base, 0L, (long)UINT_MAX), count = clamp(cls_units - base, 0L, (long)UINT_MAX) - begin;
#pragma unroll CLS_UNROLL
  for (uint item = 0; item < CLS_PER_BATCH / 8; ++item) {
    const uint own = item * CLS_GROUP_SIZE + get_local_id(0), band = own / CLS_PER_BATCH, place = own % CLS_PER_BATCH;
    const uint ahead = (band * CLS_PER_ROW << cls_log_length) + place;
    if (place < rows * CLS_PER_ROW && ahead - begin < count) {
      cls_put(batches + band * CLS_BATCH_WORDS, place, base + ahead, shared, CLS_ARGS);
    }
  }
}

CLS_INLINE void cls_empty_queue(local cls_shared* shared, CLS_PARAMS) {
#if CLS_QUEUE > 0
  const uint id = get_local_id(0);
  if (id < shared->refusals) cls_replace(shared->refused[id].x, shared->refused[id].y, CLS_ARGS);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0) shared->refusals = 0;
#endif
}

CLS_KERNEL(CLS_GROUP_SIZE) void CLS_NAME(bands)(long bands, CLS_KERNEL_PARAMS) {
  local uint4 blocks[CLS_BANDS * CLS_BATCH_WORDS / 4];
  local cls_shared shared;
  CLS_ENTER();
  cls_begin(&shared);
  const tandem_rng r = cls_generator(CLS_ARGS);
  const uint id = get_local_id(0), rows = min(tandem_chunk_length(&r), (uint)CLS_ITEMS);
  local uint4* own_blocks = blocks + id / 8 * (CLS_BATCH_WORDS / 4) + id % 8;
  long done = cls_group() * CLS_BANDS;
  do {
    const ulong band = cls_band_of(0, CLS_ARGS) + done;
    const uint end = cls_rows_needed(band, CLS_ARGS);
    tandem_state state = tandem_chunk(&r, 8 * band + id);
    uint row = 0;
    do {
#pragma unroll
      for (int step = 0; step < CLS_ITEMS; ++step) {  // A chunk that is shorter than a batch steps past its end.
        state = tandem_step(state);
        own_blocks[8 * step] = (uint4)(state.a, state.b, state.c, state.d);
      }
      if (id % 8 == 0)
        cls_peek_past_batch((local uint*)(own_blocks + 8 * rows), state, band + id / 8, row + rows, CLS_ARGS);
      barrier(CLK_LOCAL_MEM_FENCE);
      cls_put_batches((local const uint*)blocks, cls_unit_at(band, row, CLS_ARGS), rows, &shared, CLS_ARGS);
      barrier(CLK_LOCAL_MEM_FENCE);
    } while ((row += rows) < end);
    cls_empty_queue(&shared, CLS_ARGS);
  } while ((done += cls_groups() * CLS_BANDS) < bands);
  cls_finish(CLS_ARGS);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
