// A bitonic network in the form whose comparators all point one way, so that padding never moves and needs no memory.
// To merge sorted runs of some length, it takes steps of that distance, half of it, and so on down to 1. The first of
// those *mirrors*: it compares each element with its mirror image in the other run.
// A *unit* is the 2^steps slots that meet only each other in that many consecutive steps, so one work-item can take
// those steps in registers. No local memory of its own; a barrier must come between two such batches of steps.

// A unit's first slot. `distance` is that of its last step.
#define CLS_BITONIC_FIRST(unit, steps, distance) \
  (((unit) << (steps)) - ((unit) & ((distance)-1)) * ((1 << (steps)) - 1))

// Its slot `k`. `mirror` is 0, unless the first step mirrors: then it has the bits below `distance` that tell places.
#define CLS_BITONIC_SLOT(first, k, steps, distance, mirror) \
  (((k) < (1 << (steps)) / 2 ? (first) : (first) ^ (mirror)) + (k) * (distance))

// Runs `order`, a statement of `lower` and `upper`, for the comparators among a unit's slots. `steps` is a constant.
#define CLS_BITONIC_STEP(count, takes_part, partner, order)         \
  _Pragma("unroll") for (int lower = 0; lower < (count); ++lower) { \
    const int upper = (partner);                                    \
    if (takes_part) order;                                          \
  }
#define CLS_BITONIC_STEPS(steps, mirrors, order)                                   \
  if (mirrors) {                                                                   \
    CLS_BITONIC_STEP((1 << (steps)) / 2, true, (1 << (steps)) - 1 - lower, order)  \
  } else {                                                                         \
    CLS_BITONIC_STEP((1 << (steps)) / 2, true, lower + (1 << (steps)) / 2, order)  \
  }                                                                                \
  _Pragma("unroll") for (int bit = (steps)-2; bit >= 0; --bit) {                   \
    CLS_BITONIC_STEP(1 << (steps), !(lower >> bit & 1), lower + (1 << bit), order) \
  }
