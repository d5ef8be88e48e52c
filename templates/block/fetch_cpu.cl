// A CPU's own prefetching stops at the end of each page. This starts to load, a page ahead, the arrays that the
// snippets read at [i]. The recipe supplies CLS_FOR_EACH_STREAM.
#define CLS_FETCH_STREAM(array) \
  for (int at = 0; at < min(count * (int)sizeof *array, 512); at += 64) CLS_FETCH_LINE(array + first, 4096 + at)

// For a worker that is about to read `count` elements from `first` on.
CLS_INLINE void cls_fetch_streams(long first, int count, CLS_PARAMS) { CLS_FOR_EACH_STREAM(CLS_FETCH_STREAM) }
