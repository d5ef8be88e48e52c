// What each fill makes of its draws. The kernels lay batches of CLS_ITEMS rows of the stream out in local memory, and
// then call cls_put for each *unit* in order: one draw, or for float normals a pair. The fill has the cls_units from
// cls_first.
//
// The prelude supplies CLS_WIDTH, a unit's bits; CLS_DRAW, a type that holds them; CLS_OUTPUT; and one CLS_FILLS_
// macro.
#define CLS_PER_ROW (1024 / CLS_WIDTH)
#define CLS_BATCH_WORDS (32 * CLS_ITEMS + 4)  // With room for the next row's first word, where a pair may end.
typedef CLS_DRAW __attribute__((may_alias)) cls_draw;

// A refused draw takes long to replace, so on a GPU they wait in a queue until there is one for many work-items.
#if defined(CLS_FILLS_NORMAL) || defined(CLS_FILLS_BELOW)
#define CLS_QUEUE (CLS_GROUP_SIZE > 1 ? CLS_GROUP_SIZE : 0)
#else
#define CLS_QUEUE 0
#endif

typedef struct {
#ifdef CLS_FILLS_NORMAL
  tandem_layer layers[1024];  // A GPU reads constant memory slowly if its work-items want different parts.
#endif
  ulong2 refused[CLS_QUEUE + 1];  // Each a unit and its draw.
  uint refusals;
} cls_shared;

CLS_INLINE void cls_begin(local cls_shared* shared) {
#ifdef CLS_FILLS_NORMAL
  for (int at = get_local_id(0); at < 1024; at += CLS_GROUP_SIZE) shared->layers[at] = tandem_layers[at];
#endif
  if (get_local_id(0) == 0) shared->refusals = 0;
}

CLS_INLINE tandem_rng cls_generator(CLS_PARAMS) {
  tandem_rng r = tandem_from_key(cls_key_low, cls_key_low >> 32, cls_key_high, cls_key_high >> 32, 1);
  r.log_length = cls_log_length;
  return r;
}

// A *band* is the rows of eight chunks. This counts from the fill's first unit to a row of a band, and may be negative.
CLS_INLINE long cls_unit_at(ulong band, uint row, CLS_PARAMS) {
  return as_long(((band << cls_log_length) + row) * CLS_PER_ROW - cls_first);
}

CLS_INLINE ulong cls_band_of(long unit, CLS_PARAMS) { return (cls_first + unit) / CLS_PER_ROW >> cls_log_length; }

// How many of a band's rows come before the fill's end.
CLS_INLINE uint cls_rows_needed(ulong band, CLS_PARAMS) {
  return min((cls_units - cls_unit_at(band, 0, CLS_ARGS) + CLS_PER_ROW - 1) / CLS_PER_ROW, 1L << cls_log_length);
}

// If pairs begin at odd draws, a batch's last one ends in the next row. `state` is that of the band's first chunk.
CLS_INLINE void cls_peek_past_batch(local uint* end, tandem_state state, ulong band, uint next_row, CLS_PARAMS) {
#ifdef CLS_FILLS_NORMALF
  const tandem_rng r = cls_generator(CLS_ARGS);
  if (cls_is_odd) *end = tandem_step(next_row >> cls_log_length ? tandem_chunk(&r, 8 * band + 8) : state).a;
#endif
}

#if defined(CLS_FILLS_NORMAL)
CLS_INLINE CLS_OUTPUT cls_replacement(tandem_rng r, ulong draw, ulong index, ulong range) {
  return tandem_normal_outside(r, draw, index);
}
#elif defined(CLS_FILLS_BELOW)
static __attribute__((noinline)) CLS_OUTPUT cls_replacement(tandem_rng r, ulong draw, ulong index, ulong range) {
  tandem_rng fallback = tandem_fallback(&r, CLS_WIDTH == 32 ? 0x424c573332ul : 0x424c573634ul, index);
  return tandem_bounded(&fallback, range, CLS_WIDTH);
}
#else
#define cls_replacement(r, draw, index, range) 0
#endif

CLS_INLINE void cls_replace(long unit, ulong draw, CLS_PARAMS) {
  cls_out[cls_out_at + unit] = cls_replacement(cls_generator(CLS_ARGS), draw, cls_first + unit, cls_range);
}

CLS_INLINE void cls_refuse(local cls_shared* shared, long unit, ulong draw, CLS_PARAMS) {
  const uint slot = CLS_QUEUE > 0 ? atomic_inc(&shared->refusals) : 0;
  if (slot < CLS_QUEUE) {
    shared->refused[slot] = (ulong2)((ulong)unit, draw);
  } else {
    cls_replace(unit, draw, CLS_ARGS);
  }
}

#ifdef CLS_FILLS_NORMALF
CLS_INLINE float2 cls_pair_at(local const uint* batch, long place, CLS_PARAMS) {
  return tandem_turn(tandem_radius_of(batch[2 * place + cls_is_odd]), batch[2 * place + cls_is_odd + 1]);
}

// Half a pair is no unit. An odd number of elements ends with one, and a rank's part may begin with one.
CLS_INLINE void cls_finish(CLS_PARAMS) {
  if (get_global_id(0) != 0) return;
  tandem_rng r = cls_generator(CLS_ARGS);
#pragma unroll 1
  for (int is_last = !cls_lead; is_last <= cls_n % 2; ++is_last) {
    r.position = (cls_first + (is_last ? cls_units : -1)) * 64 + cls_is_odd * 32;
    const float2 pair = tandem_normalf2(&r);
    cls_out[cls_out_at + (is_last ? cls_n : 0) - 1] = is_last ? pair.x : pair.y;
  }
}
#else
CLS_INLINE void cls_finish(CLS_PARAMS) {}
#endif

// `place` is the unit's within the batch.
CLS_INLINE void cls_put(local const uint* batch, long place, long unit, local cls_shared* shared, CLS_PARAMS) {
  global CLS_OUTPUT* out = cls_out + cls_out_at;
#if defined(CLS_FILLS_NORMALF)
  const float2 pair = cls_pair_at(batch, place, CLS_ARGS);
  if (CLS_GROUP_SIZE > 1 && cls_out_at % 2 == 0 && (size_t)cls_out % 8 == 0) {
    ((global float2*)out)[unit] = pair;
  } else {
    out[2 * unit] = pair.x;
    out[2 * unit + 1] = pair.y;
  }
#elif CLS_WIDTH == 1
  out[unit] = batch[(uint)place / 32] >> (uint)place % 32 & 1;
#else
  const CLS_DRAW draw = ((local const cls_draw*)batch)[place];
#if defined(CLS_FILLS_BITS)
  out[unit] = draw;
#elif defined(CLS_FILLS_F16)
  out[unit] = tandem_f16_bits_of(draw);
#elif defined(CLS_FILLS_FLOAT)
  out[unit] = tandem_float_of(draw);
#elif defined(CLS_FILLS_DOUBLE)
  out[unit] = tandem_double_of(draw);
#elif defined(CLS_FILLS_EXPONENTIALF)
  out[unit] = tandem_exponentialf_of(draw);
#elif defined(CLS_FILLS_EXPONENTIAL)
  out[unit] = tandem_exponential_of(draw);
#elif defined(CLS_FILLS_CHOICE)
  out[unit] = tandem_choice_of(draw, cls_table);
#elif defined(CLS_FILLS_BELOW)
  if (tandem_low_half(draw, cls_range, CLS_WIDTH) >= cls_threshold) {
    out[unit] = tandem_high_half(draw, cls_range, CLS_WIDTH);
  } else {
    cls_refuse(shared, unit, draw, CLS_ARGS);
  }
#elif defined(CLS_FILLS_NORMAL)
  const tandem_layer layer = shared->layers[draw % 1024];
  if (tandem_is_inside(draw, layer)) {
    out[unit] = tandem_candidate(draw, layer);
  } else {
    cls_refuse(shared, unit, draw, CLS_ARGS);
  }
#endif
#endif
}
