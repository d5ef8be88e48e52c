// A work-item's copies of CLS_RUN consecutive elements of some arrays, each moved by one load or store. For each array
// CLS_FOR_EACH_HELD applies a macro to: a name, the element's type, the run's type, the array, and whether it is
// written.
#define CLS_DECLARE_HELD(name, element, whole, array, is_written) \
  union {                                                         \
    whole all;                                                    \
    element at[CLS_RUN];                                          \
  } name;
typedef struct {
  CLS_FOR_EACH_HELD(CLS_DECLARE_HELD)
} cls_run;

// The host has checked the offsets, but a buffer over the user's own memory may start anywhere.
#define CLS_NOTE_MISALIGNMENT(name, element, whole, array, is_written) \
  misalignment |= (size_t)(array + first) % sizeof(whole);
CLS_INLINE bool cls_is_aligned(long first, CLS_PARAMS) {
  size_t misalignment = 0;
  CLS_FOR_EACH_HELD(CLS_NOTE_MISALIGNMENT)
  return misalignment == 0;
}

// The compiler drops the load of a run that the snippet only overwrites.
#define CLS_LOAD_HELD(name, element, whole, array, is_written) run->name.all = *(global const whole*)(array + first);
CLS_INLINE void cls_load_run(cls_run* run, long first, CLS_PARAMS){CLS_FOR_EACH_HELD(CLS_LOAD_HELD)}
#define CLS_STORE_HELD(name, element, whole, array, is_written) \
  if (is_written) *(global whole*)(array + first) = run->name.all;
CLS_INLINE void cls_store_run(const cls_run* run, long first, CLS_PARAMS) {
  CLS_FOR_EACH_HELD(CLS_STORE_HELD)
}

// What a hook's held twin takes, for the element `k` of `run`.
#define CLS_POINT_AT_HELD(name, element, whole, array, is_written) run->name.at + k,
#define CLS_HELD_ARGS 0, CLS_FOR_EACH_HELD(CLS_POINT_AT_HELD) CLS_ARGS
