// How a kernel begins, learns its extent and which group it is, and ends; each as the driver needs it.

// The user's code may have had these as macros, for its driver's sake. The templates' loops do not need that.
#undef while
#undef for
#undef do

#include "base/number.cl"

// CLS_ENTER begins every kernel, and gives it cls_n: the number of indices of the call. Warming launches each with -1.
// Where a group is one work-item, it is CLS_ENTER_ALONE.
#if CLS_IS_COUNTED
// The host knows only how many indices there can be. They go up from cls_first_index, and stop short of every count.
#define CLS_LEARN_EXTENT()                                                                                        \
  const long cls_end = cls_least_count(cls_limits, cls_limits_at, cls_limits_form, cls_first_index + cls_extent); \
  const long cls_n = max(cls_end - cls_first_index, 0L);                                                          \
  CLS_PICK_SCALARS                                                                                                \
  if (cls_n == 0 && !CLS_RUNS_IF_EMPTY) return
#else
#define CLS_LEARN_EXTENT() const long cls_n = cls_extent
#endif

#define CLS_ENTER_WITHOUT_EXTENT() \
  if (cls_extent < 0) return

// A driver that CLS_REPEATS_LONE_ITEMS runs code twice on the way to a barrier, and adds its own to the loops that all
// work-items are sure to reach. After a test of the work-item's id, none is.
#define CLS_ENTER_ALONE()                                                        \
  if (cls_extent < (CLS_REPEATS_LONE_ITEMS ? (long)get_local_id(0) : 0)) return; \
  CLS_LEARN_EXTENT()

#if CLS_GROUP_SIZE == 1
#define CLS_ENTER() CLS_ENTER_ALONE()
#else
#define CLS_ENTER()                                                \
  CLS_ENTER_WITHOUT_EXTENT();                                      \
  if (CLS_IS_COUNTED && CLS_NEEDS_EARLY_BARRIER) CLS_RECONVERGE(); \
  CLS_LEARN_EXTENT()
#endif

// A counted kernel loops over tiles where a plain one has a single tile. NVIDIA's compiler then hoists all that depends
// on the work-item's id, and the registers for that cost groups. It cannot if it must read the id anew each time, nor
// out of a function that is not inlined.
#if CLS_IS_COUNTED && CLS_PTX
CLS_INLINE size_t cls_local_id(void) {
  uint id;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(id));
  CLS_ASSUME(id < 1024);
  return id;
}
#define get_local_id(dimension) cls_local_id()
#define CLS_TILE_FUNCTION static __attribute__((noinline))
#else
#define CLS_TILE_FUNCTION CLS_INLINE
#endif

// The host sets CLS_SUB_GROUP_SIZE where the device has sub-groups. The kernels require it, or the host checks them.
// But a compiler may keep their functions from this version of the language.
#if CLS_SUB_GROUP_SIZE && (defined(cl_khr_subgroups) || defined(cl_intel_subgroups) || defined(__opencl_c_subgroups))
#define CLS_DEVICE_SUB_GROUP CLS_SUB_GROUP_SIZE
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
// OpenCL does not say which work-items make up a sub-group, so they are numbered by it.
#define get_local_id(dimension) ((size_t)(get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id()))
#else
#define CLS_DEVICE_SUB_GROUP 0
#endif

#if CLS_SUB_GROUP_SIZE && CLS_CAN_REQUIRE_SUB_GROUP
#undef CLS_KERNEL
#define CLS_KERNEL(group_size) \
  __kernel __attribute__((reqd_work_group_size(group_size, 1, 1), intel_reqd_sub_group_size(CLS_SUB_GROUP_SIZE)))
#endif

#if CLS_SPLITS_GRIDS
// A grid that is too large for the driver comes in pieces. Each has its first work-item as its offset, and the number
// of all groups as that of a second dimension. A whole grid has neither.
CLS_INLINE size_t cls_group(void) { return get_global_offset(0) / get_local_size(0) + get_group_id(0); }
CLS_INLINE size_t cls_groups(void) { return get_work_dim() > 1 ? get_global_offset(1) : get_num_groups(0); }
#else
CLS_INLINE size_t cls_group(void) { return get_group_id(0); }
CLS_INLINE size_t cls_groups(void) { return get_num_groups(0); }
#endif

// A plain launch has the groups that its kernel needs. A counted one may have more, and the spare ones return at once.
CLS_INLINE long cls_busy_groups(long needed) { return CLS_IS_COUNTED ? min((long)cls_groups(), needed) : cls_groups(); }
CLS_INLINE bool cls_is_spare(long needed) { return CLS_IS_COUNTED && (long)cls_group() >= needed; }

// It may also have fewer than its kernel's tiles. Then a group that has done `tile` takes another if this says so: the
// next of every cls_groups(), or one by ticket. Either way each tile is taken once.
CLS_INLINE bool cls_takes_another(long tile, long tiles) { return CLS_IS_COUNTED && tile + (long)cls_groups() < tiles; }

// Runs the statement after it for each tile of a group that is not spare. The first turn has no test, which PoCL needs
// around barriers.
#define CLS_FOR_OWN_TILES(tile, tiles)                        \
  for (long tile = cls_group(), cls_goes_on = 1; cls_goes_on; \
       cls_goes_on = cls_takes_another(tile, tiles), tile += cls_groups())

#if CLS_GROUP_SIZE == 1  // In a kernel that CPUs share, a barrier would also keep the loops from being vectorised.
#undef barrier
#define barrier(flags)
#elif CLS_MISPLACES_BARRIERS
// The optimiser may leave a branch directly after a barrier. The driver then puts another barrier in one of its arms,
// and all work-items go the way of the first. A store that must stay keeps the two apart.
// The branch after it ends the block, or tests from both sides are packed into a vector that LLVM 15 reads back
// wrongly.
#define barrier(flags)              \
  do {                              \
    barrier(flags);                 \
    volatile char cls_spacer = 0;   \
    if (cls_spacer) cls_spacer = 0; \
  } while (0)
#endif

// Ends a struct whose members may all be narrow.
#if CLS_MISCOPIES_NARROW_STRUCTS
#define CLS_ALIGN_FOR_COPIES uint cls_alignment;
#else
#define CLS_ALIGN_FOR_COPIES
#endif

// CLS_LEAVE ends every kernel that is not for CPUs alone, which may return sooner only if no loop has run.
#if CLS_GUARDS_LOOPS
// The driver has one budget of turns for all loops of a work-item. Once that is spent, each loop ends after its first
// turn. So a last loop of two turns shows whether any was cut short, a snippet's too. The guard's words are 0, 2 and 1.
CLS_INLINE void cls_check_loops(volatile global uint* guard) {
  uint turns = 0;
  while (turns < guard[1]) turns += guard[2];
  if (turns < guard[1]) guard[0] = 1;
}
#define CLS_LEAVE() cls_check_loops(cls_loop_guard)
#else
#define CLS_LEAVE()
#endif
