// A random fill on a CPU. A work-item takes whole bands, with a band's eight chunks in the lanes of a vector.
#include "random/common.cl"

typedef struct {
  uint a[8], b[8], c[8], d[8], e[8], f[8], g[8], h[8];
} cls_band;

CLS_INLINE tandem_state cls_get_lane(const cls_band* s, int lane) {
  return (tandem_state){s->a[lane], s->b[lane], s->c[lane], s->d[lane], s->e[lane], s->f[lane], s->g[lane], s->h[lane]};
}

CLS_INLINE void cls_set_lane(cls_band* s, int lane, tandem_state to) {
  s->a[lane] = to.a, s->b[lane] = to.b, s->c[lane] = to.c, s->d[lane] = to.d;
  s->e[lane] = to.e, s->f[lane] = to.f, s->g[lane] = to.g, s->h[lane] = to.h;
}

CLS_INLINE void cls_make_row(local uint* row, cls_band* states) {
  CLS_LOOP_HINT(vectorize_width(8) unroll(disable))
  for (int lane = 0; lane < 8; ++lane) {
    const tandem_state state = tandem_step(cls_get_lane(states, lane));
    cls_set_lane(states, lane, state);
    row[4 * lane] = state.a, row[4 * lane + 1] = state.b, row[4 * lane + 2] = state.c, row[4 * lane + 3] = state.d;
  }
}

CLS_KERNEL(1) void CLS_NAME(bands)(long bands, CLS_KERNEL_PARAMS) {
  local uint batch[CLS_BATCH_WORDS] __attribute__((aligned(64)));
  local cls_shared shared;
  CLS_ENTER_ALONE();
  cls_begin(&shared);
  const tandem_rng r = cls_generator(CLS_ARGS);
  const long worker = get_global_id(0), workers = get_global_size(0);
  for (long done = cls_even_share(bands, worker, workers); done < cls_even_share(bands, worker + 1, workers); ++done) {
    const ulong band = cls_band_of(0, CLS_ARGS) + done;
    cls_band states;
    CLS_LOOP_HINT(vectorize_width(8) unroll(disable))
    for (int lane = 0; lane < 8; ++lane) cls_set_lane(&states, lane, tandem_chunk(&r, 8 * band + lane));
    for (uint row = 0, end = cls_rows_needed(band, CLS_ARGS); row < end; row += CLS_ITEMS) {
      const uint rows = min(end - row, (uint)CLS_ITEMS);
      for (uint step = 0; step < rows; ++step) cls_make_row(batch + 32 * step, &states);
      cls_peek_past_batch(batch + 32 * rows, cls_get_lane(&states, 0), band, row + rows, CLS_ARGS);
      const long base = cls_unit_at(band, row, CLS_ARGS), stop = min(cls_units - base, (long)rows * CLS_PER_ROW);
      CLS_LOOP_HINT(vectorize(enable))
      for (long place = max(-base, 0L); place < stop; ++place) cls_put(batch, place, base + place, &shared, CLS_ARGS);
    }
  }
  cls_finish(CLS_ARGS);
}
