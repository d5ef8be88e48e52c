// Rounds posted sums: `each` of them for every one of the results.
#include "exact/posted.cl"

CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(round)(global CLS_RESULT* out, long out_offset, long results, global const int* posted,
                     long posted_offset, long each, CLS_KERNEL_PARAMS) {
  CLS_ENTER();
  const long result = get_global_id(0);
  if (result < results)
    out[out_offset + result] = cls_round_posted(posted + posted_offset + result * each * CLS_WORDS, each);
  CLS_RECONVERGE();
  CLS_LEAVE();
}
