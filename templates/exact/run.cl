// Generic, for a kind of sum: adds a *run* of terms, which lie a stride apart, batch by batch. Terms of ordinary data
// have nearly the same places, so a batch is mostly summed in registers, and only its total reaches the digits.
// The prefix supplies the type `sum`, with the members `facts` and `load`, and `cover`, `deposit` and `carry`.
#include "exact/batch.cl"

// Not for terms that are all zero, or of which any is not finite.
CLS_INLINE void CLS_OF(deposit_batch)(CLS_OF(sum)* sum, const cls_batch* batch, int count) {
  const int least = batch->least;
  if (batch->most - least > CLS_WIDEST_SPREAD) {
    CLS_OF(cover)(sum, least, batch->most + (CLS_PIECES - 1) * CLS_PIECE_BITS);
    CLS_FOR_EACH_TERM(k, count) {
      const int place = max(batch->places[k], least);
      CLS_FOR_PIECES(piece) CLS_OF(deposit)(sum, batch->pieces[piece][k], place + piece * CLS_PIECE_BITS);
    }
    return;
  }
  long totals[CLS_PIECES] = {0}, rest = 0;
  CLS_FOR_ALL_TERMS(k, count) {
    const int scale = 1u << (batch->places[k] - least);
    CLS_FOR_PIECES(piece) totals[piece] += (long)batch->pieces[piece][k] * scale;
  }
  CLS_OF(cover)(sum, least, least + (CLS_PIECES + 1) * CLS_PIECE_BITS);
#pragma unroll
  for (int piece = 0; piece < CLS_PIECES + 2; ++piece, rest >>= CLS_PIECE_BITS) {
    if (piece < CLS_PIECES) rest += totals[piece];
    CLS_OF(deposit)(sum, piece <= CLS_PIECES ? rest & CLS_PIECE_MASK : rest, least + piece * CLS_PIECE_BITS);
  }
}

// From 1 to CLS_BATCH terms.
CLS_INLINE void CLS_OF(add_batch)(CLS_OF(sum)* sum, long first, long stride, int count, CLS_PARAMS) {
  cls_batch batch;
  cls_load_batch(&batch, first, stride, count, CLS_ARGS);
  sum->facts |= batch.signs ? CLS_HAS_TERM : CLS_HAS_TERM | CLS_HAS_PLUS;
  if (batch.most >= CLS_PLACES) {  // Then the finite terms do not matter.
    CLS_PLAIN_LOOP
    for (int k = 0; k < count; ++k) sum->facts |= cls_oddity_at(first + k * stride, CLS_ARGS);
  } else if (batch.least <= batch.most) {
    CLS_OF(deposit_batch)(sum, &batch, count);
  }
}

CLS_INLINE void CLS_OF(add_run)(CLS_OF(sum)* sum, long first, long stride, long count, CLS_PARAMS) {
  for (; count > 0; count -= CLS_BATCH, first += CLS_BATCH * stride) {
    if (CLS_GROUP_SIZE > 1 && count >= CLS_BATCH) {
      CLS_OF(add_batch)(sum, first, stride, CLS_BATCH, CLS_ARGS);
    } else {
      CLS_OF(add_batch)(sum, first, stride, min(count, (long)CLS_BATCH), CLS_ARGS);
    }
    sum->load += CLS_BATCH;
    if (sum->load < CLS_MOST_LOAD / CLS_GROUP_SIZE) continue;
    CLS_OF(carry)(sum);
    sum->load = 0;
  }
}
