// Memory between groups, for NVIDIA and as a portable twin. CLS_PTX picks.
//
// cls_peek, cls_post: read and write a word that other groups use at the same time. They order nothing else.
// cls_count_in_order: adds one to a counter, and returns what it held. What those who came before had done is then
// visible.
// cls_prefetch: starts to bring the cache line at an address into the cache that all groups share.

#if CLS_PTX
CLS_INLINE uint cls_peek32(volatile global uint* word) { return *word; }
CLS_INLINE void cls_post32(volatile global uint* word, uint value) { *word = value; }
CLS_INLINE ulong cls_peek(volatile global ulong* word) { return *word; }
CLS_INLINE void cls_post(volatile global ulong* word, ulong value) { *word = value; }

CLS_INLINE uint cls_count_in_order(volatile global uint* counter) {
  uint before;
#if CLS_NVIDIA_GENERATION >= 7
  asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], 1;" : "=r"(before) : "l"(counter) : "memory");
#else  // Cards before Volta have only this, which is slower.
  asm volatile("membar.gl; atom.global.add.u32 %0, [%1], 1; membar.gl;" : "=r"(before) : "l"(counter) : "memory");
#endif
  return before;
}

CLS_INLINE void cls_prefetch(global const char* address) { asm volatile("prefetch.global.L2 [%0];" ::"l"(address)); }

#else
CLS_INLINE uint cls_peek32(volatile global uint* word) { return atomic_add(word, 0); }
CLS_INLINE void cls_post32(volatile global uint* word, uint value) { atomic_xchg(word, value); }
#ifdef cl_khr_int64_base_atomics  // Only look-back needs these, and it runs only where they exist.
CLS_INLINE ulong cls_peek(volatile global ulong* word) { return atom_add(word, 0); }
CLS_INLINE void cls_post(volatile global ulong* word, ulong value) { atom_xchg(word, value); }
#endif

CLS_INLINE uint cls_count_in_order(volatile global uint* counter) { return atomic_inc(counter); }

CLS_INLINE void cls_prefetch(global const char* address) { prefetch(address, 1); }
#endif
