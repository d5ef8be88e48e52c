// Begins every program.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#define PYOPENCL_ELWISE_CONTINUE return

#define CLS_INLINE static inline __attribute__((always_inline))
#define CLS_KERNEL(group_size) __kernel __attribute__((reqd_work_group_size(group_size, 1, 1)))

// clang-format off
#define CLS_ZERO(type) ((union { uchar cls_bytes[sizeof(type)]; type cls_zero; }){{0}}.cls_zero)
// clang-format on

// The build fails with this name in its log if the condition is false.
#define CLS_SAME_LAYOUT(id, condition) typedef char cls_layout_differs_from_the_host_##id[(condition) ? 1 : -1]

#ifdef __clang__
#define CLS_IS_AT(type, member, offset) (__builtin_offsetof(type, member) == (offset))
#define CLS_IS_LIKE(type, member, like)          \
  (sizeof(((type*)0)->member) == sizeof(like) && \
   __builtin_classify_type(((type*)0)->member) == __builtin_classify_type((like)0))
// Declares a variable in the type of its initialiser. CLS_FITS then fails the build if that is a float and `type` is
// not, or if it is wider than `type` by more than C's promotion to int.
#define CLS_AUTO(type) __auto_type
#define CLS_FITS(type, value)                                                                                     \
  typedef char cls_would_be_narrowed[sizeof(value) <= (sizeof(type) < 4 ? 4 : sizeof(type)) &&                    \
                                             __builtin_classify_type(+value) <= __builtin_classify_type(+(type)0) \
                                         ? 1                                                                      \
                                         : -1]
#else
#define CLS_AUTO(type) type
#define CLS_FITS(type, value)
#define CLS_IS_AT(type, member, offset) 1
#define CLS_IS_LIKE(type, member, like) 1
#endif

#if defined(__clang__) && !defined(__SPIR__)  // Oclgrind compiles to SPIR, and can run neither of these.
#define CLS_ASSUME(condition) __builtin_assume(condition)
#define CLS_PRAGMA(text) _Pragma(#text)
#define CLS_LOOP_HINT(hints) CLS_PRAGMA(clang loop hints)
#else
#define CLS_ASSUME(condition)
#define CLS_LOOP_HINT(hints)
#endif

// Before a loop that is too short or too rare to repay the time that it would take to build in many copies.
#define CLS_PLAIN_LOOP CLS_LOOP_HINT(vectorize(disable) unroll(disable))

// CLS_STORE_LINE writes a whole, aligned cache line without first reading it in. CLS_FETCH_LINE starts to load the line
// at some distance from an address, which need not exist. Intel's CPU runtime compiles to SPIR, and shows itself by an
// extension.
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__) || defined(cl_intel_vec_len_hint))
#define CLS_STORE_LINE(value, address) __builtin_nontemporal_store(value, address)
#define CLS_FETCH_LINE(address, bytes_ahead) __builtin_prefetch((const char*)((size_t)(address) + (bytes_ahead)))
#else
#define CLS_STORE_LINE(value, address) (*(address) = (value))
#define CLS_FETCH_LINE(address, bytes_ahead)
#endif

// Ends every kernel that has barriers. If a branch after the last one leads straight to the exit, PoCL may send the
// whole group the way that its first work-item goes.
#define CLS_RECONVERGE() barrier(CLK_LOCAL_MEM_FENCE)

// A *generic* block begins its names with CLS_PREFIX, so a program can include it once for each of several prefixes.
// With the prefix cls_count, CLS_OF(join) is cls_count_join.
#define CLS_OF(name) CLS_PREFIXED(CLS_PREFIX, _##name)
#define CLS_PREFIXED(prefix, name) CLS_PASTE(prefix, name)
#define CLS_PASTE(prefix, name) prefix##name

CLS_INLINE long cls_divide_up(long count, long size) { return (count + size - 1) / size; }

// Where share `which` begins when `count` things are dealt into `shares` even, consecutive ones.
CLS_INLINE long cls_even_share(long count, long which, long shares) {
  return count / shares * which + min(count % shares, which);
}
