// The map that transposes each of many matrices. An index stands for a *strip* of up to CLS_STRIP elements of one row,
// and its neighbours for those below it, so whole cache lines are read and whole ones are written.
typedef CLS_PAYLOAD cls_payload;

CLS_INLINE void cls_apply(long i, CLS_PARAMS) {
  const long strips = cls_divide_up(cls_columns, CLS_STRIP), row = i % cls_rows, strip = i / cls_rows;
  const long column = strip % strips * CLS_STRIP, matrix = strip / strips * cls_rows * cls_columns;
  global const cls_payload* from = cls_from + cls_from_offset + matrix + row * cls_columns + column;
  global cls_payload* to = cls_to + matrix + column * cls_rows + row;
  if (column + CLS_STRIP <= cls_columns) {
#pragma unroll
    for (int k = 0; k < CLS_STRIP; ++k) to[k * cls_rows] = from[k];
  } else {
#pragma unroll 1
    for (int k = 0; k < cls_columns - column; ++k) to[k * cls_rows] = from[k];
  }
}
