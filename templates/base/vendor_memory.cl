// Memory between groups, for NVIDIA and as portable twins.
//
// cls_peek, cls_post: read and write a word that other groups use at the same time. They order nothing else.
// cls_count_in_order: adds one to a counter, and returns what it held. What those who came before had done is then
// visible. Only for gpu-single-pass.
// cls_prefetch: starts to bring the cache line at an address into the cache that all groups share.

#if CLS_VOLATILE_IS_ATOMIC
CLS_INLINE uint cls_peek32(volatile global uint* word) { return *word; }
CLS_INLINE void cls_post32(volatile global uint* word, uint value) { *word = value; }
#elif CLS_HAS_NEW_LANGUAGE && (__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_atomic_scope_device))
CLS_INLINE uint cls_peek32(volatile global uint* word) {
  return atomic_load_explicit((volatile global atomic_uint*)word, memory_order_relaxed, memory_scope_device);
}
CLS_INLINE void cls_post32(volatile global uint* word, uint value) {
  atomic_store_explicit((volatile global atomic_uint*)word, value, memory_order_relaxed, memory_scope_device);
}
#else  // OpenCL 1.2 has no atomic load or store.
CLS_INLINE uint cls_peek32(volatile global uint* word) { return atomic_add(word, 0); }
CLS_INLINE void cls_post32(volatile global uint* word, uint value) { atomic_xchg(word, value); }
#endif

#ifdef cl_khr_int64_base_atomics  // Only look-back needs these, and it runs only where they exist.
CLS_INLINE ulong cls_peek(volatile global ulong* word) { return CLS_VOLATILE_IS_ATOMIC ? *word : atom_add(word, 0); }
// Many groups watch each of these words, and on an H100 a plain store then makes a scan up to a fifth slower. But a
// state of several words is quicker by stores.
CLS_INLINE void cls_post(volatile global ulong* word, ulong value, int words_in_state) {
  if (CLS_VOLATILE_IS_ATOMIC && words_in_state >= 4) {
    *word = value;
  } else {
    atom_xchg(word, value);
  }
}
#endif

#if CLS_PTX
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
CLS_INLINE uint cls_count_in_order(volatile global uint* counter) { return atomic_inc(counter); }

CLS_INLINE void cls_prefetch(global const char* address) { prefetch(address, 1); }
#endif
