// For snippets: how many of a sorted table's `count` elements are less than a key, or not greater. NaNs are last.
// An integer key becomes a long, so one beyond a narrow table's range still finds its end.
#define CLS_DEFINE_BOUND(name, pointer, key_type, precedes)         \
  CLS_OVERLOAD long name(pointer table, long count, key_type key) { \
    long before = 0;                                                \
    for (; count > 0; count /= 2) {                                 \
      const long step = count - count / 2;                          \
      const key_type element = table[before + step - 1];            \
      before += (precedes) ? step : 0;                              \
    }                                                               \
    return before;                                                  \
  }
#define CLS_GOES_BEFORE(a, b) (!((a) >= (b)) && (a) == (a))
#define CLS_DEFINE_BOUNDS_IN(pointer, key_type)                                       \
  CLS_DEFINE_BOUND(cls_lower_bound, pointer, key_type, CLS_GOES_BEFORE(element, key)) \
  CLS_DEFINE_BOUND(cls_upper_bound, pointer, key_type, !CLS_GOES_BEFORE(key, element))
#define CLS_DEFINE_BOUNDS(type, key_type)            \
  CLS_DEFINE_BOUNDS_IN(global const type*, key_type) \
  CLS_DEFINE_BOUNDS_IN(constant type*, key_type)     \
  CLS_DEFINE_BOUNDS_IN(private const type*, key_type)

CLS_DEFINE_BOUNDS(char, long)
CLS_DEFINE_BOUNDS(uchar, long)
CLS_DEFINE_BOUNDS(short, long)
CLS_DEFINE_BOUNDS(ushort, long)
CLS_DEFINE_BOUNDS(int, long)
CLS_DEFINE_BOUNDS(uint, long)
CLS_DEFINE_BOUNDS(long, long)
CLS_DEFINE_BOUNDS(ulong, ulong)
CLS_DEFINE_BOUNDS(float, float)
#ifdef cl_khr_fp64
CLS_DEFINE_BOUNDS(double, double)
#endif

// Clang would pass any other pointer to one of those. It prefers these to that, and a matching one to these.
#define CLS_REFUSE_BOUNDS_IN(space)                                                                 \
  __attribute__((overloadable, unavailable)) long cls_lower_bound(space const void*, long, float2); \
  __attribute__((overloadable, unavailable)) long cls_upper_bound(space const void*, long, float2);
CLS_REFUSE_BOUNDS_IN(global)
CLS_REFUSE_BOUNDS_IN(constant)
CLS_REFUSE_BOUNDS_IN(private)
