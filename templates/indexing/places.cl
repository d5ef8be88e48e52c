// What take and put share. CLS_ELEMENT is a type with the size of the elements of cls_x and cls_values.
typedef CLS_ELEMENT cls_element;

// Whether cls_x has an element at this index, which it also gives.
CLS_INLINE bool cls_is_in_range(long i, ulong* place, CLS_PARAMS) {
  *place = cls_indices[cls_indices_at + i];
  return *place < (CLS_IS_COUNTED ? cls_least_count(cls_x_limits, cls_x_limits_at, cls_x_limits_form, cls_x_capacity)
                                  : cls_x_capacity);
}
