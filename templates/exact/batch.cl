// The terms that a work-item holds at once: on a GPU in registers, and on a CPU in arrays that it treats by vectors.
#include "exact/term.cl"

#define CLS_FOR_PIECES(piece) _Pragma("unroll") for (int piece = 0; piece < CLS_PIECES; ++piece)

// CLS_FOR_ALL_TERMS may go past the count, where the terms are zero.
#if CLS_GROUP_SIZE == 1
#define CLS_BATCH 256
#define CLS_FOR_ALL_TERMS(k, count) \
  CLS_LOOP_HINT(vectorize_width(16) interleave_count(1)) for (int k = 0; k < count; ++k)
#define CLS_FOR_EACH_TERM(k, count) CLS_LOOP_HINT(vectorize(disable) unroll_count(4)) for (int k = 0; k < count; ++k)
#else
#define CLS_BATCH CLS_ITEMS
#define CLS_FOR_ALL_TERMS(k, count) _Pragma("unroll") for (int k = 0; k < CLS_BATCH; ++k)
#define CLS_FOR_EACH_TERM(k, count) CLS_FOR_ALL_TERMS(k, count) if (k < count)
#endif

// Of the places in a batch whose pieces, each shifted to its place, sum up in 62 bits.
#define CLS_WIDEST_SPREAD (62 - CLS_PIECE_BITS - (CLS_BATCH > 32 ? 8 : 5))

typedef struct {
  int pieces[CLS_PIECES][CLS_BATCH], places[CLS_BATCH];
  int least, most;  // Of the places; the least leaves out zeros.
  int signs;        // -1 if all are.
} cls_batch;

CLS_INLINE void cls_load_batch(cls_batch* batch, long first, long stride, int count, CLS_PARAMS) {
  int least = INT_MAX, most = 0, signs = -1;
  CLS_FOR_ALL_TERMS(k, count) {
    const cls_term term = cls_term_at(first + (k < count ? k : 0) * stride, CLS_ARGS);
    CLS_FOR_PIECES(piece) batch->pieces[piece][k] = k < count ? term.pieces[piece] : 0;
    batch->places[k] = term.place;
    least = min(least, term.is_zero ? INT_MAX : term.place);
    most = max(most, term.place);
    signs &= term.sign;
  }
  batch->least = least, batch->most = most, batch->signs = signs;
}
