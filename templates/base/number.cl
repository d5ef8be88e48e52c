// Integers of any type that a call keeps on the device. Each comes as three arguments: a buffer, an offset and a form.
// A form is the integer's size with these flags; or 0 for a host value, which is then the offset.
#define CLS_IS_SIGNED 16
#define CLS_IS_INDEXED 32  // Otherwise one integer serves every index.
#define CLS_FORMS 64

CLS_INLINE long cls_read_number(global const uchar* array, long at, long form, long index) {
  if (form == 0) return at;
  if (form & CLS_IS_INDEXED) at += index;
  const bool is_signed = form & CLS_IS_SIGNED;
  if (form & 4) return is_signed ? (long)((global const int*)array)[at] : ((global const uint*)array)[at];
  if (form & 2) return is_signed ? ((global const short*)array)[at] : ((global const ushort*)array)[at];
  if (form & 1) return is_signed ? (char)array[at] : array[at];
  const long wide = ((global const long*)array)[at];
  return is_signed || wide >= 0 ? wide : LONG_MAX;
}

// The least of `bound` and any number of counts, and no less than 0. They lie 8 bytes apart, and `forms` has a digit
// for each.
CLS_INLINE long cls_least_count(global const uchar* counts, long at, ulong forms, long bound) {
  for (; forms != 0; forms /= CLS_FORMS, counts += 8)
    bound = clamp(cls_read_number(counts, at, forms % CLS_FORMS, 0), 0L, bound);
  return bound;
}

// Of a value that is not negative, or of the type's largest if that is less. Does nothing for the form 0.
CLS_INLINE void cls_write_number(global uchar* array, long form, long index, long value) {
  const int size = form % CLS_IS_SIGNED, is_signed = (form & CLS_IS_SIGNED) != 0;
  if (size == 8) ((global long*)array)[index] = value;
  if (size == 4) ((global uint*)array)[index] = min(value, (long)UINT_MAX >> is_signed);
  if (size == 2) ((global ushort*)array)[index] = min(value, (long)USHRT_MAX >> is_signed);
  if (size == 1) array[index] = min(value, (long)UCHAR_MAX >> is_signed);
}
