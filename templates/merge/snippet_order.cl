// The order that a snippet gives. The prelude supplies cls_key and cls_payload, which are made of the widest words,
// and this hook, which alone sees the keys' own type.
bool cls_compare(cls_element a, cls_element b, CLS_PARAMS);

CLS_INLINE bool cls_less(cls_key a, cls_key b, CLS_PARAMS) {
  const union {
    cls_key bits;
    cls_element element;
  } left = {a}, right = {b};
  return cls_compare(left.element, right.element, CLS_ARGS);
}
