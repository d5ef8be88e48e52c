// Work within a *sub-group* of CLS_SUB_GROUP neighbouring work-items: for NVIDIA, for a device with OpenCL's sub-group
// functions, and for any other. The whole work-group calls each function together.
//
// cls_sync_sub_group: a barrier for the members' use of local memory.
// cls_shuffle_up, cls_shuffle_xor: only with CLS_HAS_SHUFFLES. The word of the member that is `distance` before this
// one, or whose number differs in those bits. cls_alike: only with CLS_HAS_BALLOTS. A bit for each member whose `word`
// is zero if and only if this one's is.

#if CLS_PTX
#define CLS_SUB_GROUP 32  // A warp.
#define CLS_HAS_SHUFFLES 1
#define CLS_HAS_BALLOTS 1
typedef uint cls_members;

CLS_INLINE void cls_sync_sub_group(void) { asm volatile("bar.warp.sync 0xffffffff;" ::: "memory"); }

CLS_INLINE uint cls_shuffle_up(uint word, uint distance) {
  asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(word) : "r"(distance));
  return word;
}

CLS_INLINE uint cls_shuffle_xor(uint word, uint bits) {
  asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(bits));
  return word;
}

CLS_INLINE cls_members cls_alike(uint word) {
  uint alike;
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
               : "=r"(alike)
               : "r"(word));
  return alike;
}

#elif CLS_DEVICE_SUB_GROUP
#define cls_sync_sub_group() sub_group_barrier(CLK_LOCAL_MEM_FENCE)

#ifdef cl_khr_subgroup_shuffle
#define CLS_SHUFFLE sub_group_shuffle
#elif defined(cl_intel_subgroups)
#define CLS_SHUFFLE intel_sub_group_shuffle
#endif

#ifdef CLS_SHUFFLE
#define CLS_HAS_SHUFFLES 1
CLS_INLINE uint cls_shuffle_up(uint word, uint distance) {
  return CLS_SHUFFLE(word, (get_sub_group_local_id() - distance) % CLS_DEVICE_SUB_GROUP);
}
CLS_INLINE uint cls_shuffle_xor(uint word, uint bits) { return CLS_SHUFFLE(word, get_sub_group_local_id() ^ bits); }
#endif

#if defined(cl_khr_subgroup_ballot) && !CLS_MISCOMPILES_BALLOTS
#define CLS_SUB_GROUP CLS_DEVICE_SUB_GROUP
#define CLS_HAS_BALLOTS 1
#if CLS_SUB_GROUP > 32
typedef ulong cls_members;
#else
typedef uint cls_members;
#endif

CLS_INLINE cls_members cls_alike(uint word) {
  const uint4 ballot = sub_group_ballot(word != 0);
  const cls_members set = upsample(ballot.y, ballot.x);
  return (word != 0 ? set : ~set) & (cls_members)-1 >> (8 * sizeof set - CLS_SUB_GROUP);
}
#else  // With no ballot, the members must fit half a word. Several such sub-groups then share one of the device's.
#define CLS_SUB_GROUP (CLS_DEVICE_SUB_GROUP < 16 ? CLS_DEVICE_SUB_GROUP : 16)
#endif

#else
#define CLS_SUB_GROUP (CLS_GROUP_SIZE < 16 ? CLS_GROUP_SIZE : 16)
#define cls_sync_sub_group() barrier(CLK_LOCAL_MEM_FENCE)
#endif

#ifndef CLS_HAS_SHUFFLES
#define CLS_HAS_SHUFFLES 0
#endif
#ifndef CLS_HAS_BALLOTS
#define CLS_HAS_BALLOTS 0
#endif
