// Moves CLS_VECTOR consecutive narrow elements by one load or store. No local memory, and no barrier.
// The prelude supplies the struct cls_vectors, with a member for each array that the snippet uses at [i], and a twin of
// the snippet's hook that works on one element of those copies. CLS_FOR_EACH_VECTOR(f) applies f to each member, the
// type of its whole vector, its array, and whether the snippet writes that.

// The host has checked the offsets, but a buffer over the user's own memory may start anywhere.
#define CLS_NOTE_MISALIGNMENT(member, whole, array, is_written) misalignment |= (size_t)(array + first) % sizeof(whole)
CLS_INLINE bool cls_is_aligned(long first, CLS_PARAMS) {
  size_t misalignment = 0;
  CLS_FOR_EACH_VECTOR(CLS_NOTE_MISALIGNMENT);
  return misalignment == 0;
}

// The compiler drops the load of a vector that the snippet only overwrites.
#define CLS_LOAD_VECTOR(member, whole, array, is_written) \
  vectors->member.cls_all = *(global const whole*)(array + first)
CLS_INLINE void cls_load_vectors(cls_vectors* vectors, long first, CLS_PARAMS) { CLS_FOR_EACH_VECTOR(CLS_LOAD_VECTOR); }

#define CLS_STORE_VECTOR(member, whole, array, is_written) \
  if (is_written) *(global whole*)(array + first) = vectors->member.cls_all
CLS_INLINE void cls_store_vectors(const cls_vectors* vectors, long first, CLS_PARAMS) {
  CLS_FOR_EACH_VECTOR(CLS_STORE_VECTOR);
}
