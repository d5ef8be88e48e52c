// Keys as unsigned integers, so that a device needs no arithmetic for their type. The prelude supplies CLS_KEY, the
// unsigned type of their size; CLS_FRACTION_BITS, which is 0 unless they are floats; CLS_HAS_PAYLOAD; and CLS_PAYLOAD,
// a type with the size of what moves along with each key.
typedef CLS_KEY cls_key;
typedef CLS_PAYLOAD cls_payload;

#define CLS_KEY_BITS (8 * (int)sizeof(cls_key))
#define CLS_SIGN ((cls_key)1 << (CLS_KEY_BITS - 1))
#define CLS_FRACTION (((cls_key)1 << CLS_FRACTION_BITS) - 1)

// Equal for the two zeros and for all NaNs, and otherwise in the order of the values.
CLS_INLINE cls_key cls_float_order(cls_key bits) {
  const cls_key magnitude = bits & (CLS_SIGN - 1), infinity = CLS_SIGN - 1 - CLS_FRACTION;
  return magnitude > infinity ? (cls_key)-1 : bits >= CLS_SIGN ? (cls_key)-bits : bits + CLS_SIGN;
}
