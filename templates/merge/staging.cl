// Brings a tile's part of two runs into local memory, `a` before `b`. No barrier.
#include "block/load.cl"
#include "merge/runs.cl"

// A merge reads one key ahead, and in a tile that is not full goes on past the end.
#define CLS_SLOTS (CLS_TILE + CLS_ITEMS + 1)

// A bit for each of a work-item's keys, and at least one more.
#if CLS_ITEMS < 32
typedef uint cls_rows;
#else
typedef ulong cls_rows;
#endif
#define CLS_ROW(row) ((cls_rows)1 << (row))

typedef local const cls_key* cls_local_keys;
typedef int cls_local_position;
#define CLS_PREFIX cls_local
#include "merge/sides.cl"
#undef CLS_PREFIX

CLS_INLINE cls_local_sides cls_stage(local cls_key* slots, cls_global_sides keys) {
  const int id = get_local_id(0), a_count = keys.a_count, a_left = a_count - id, left = a_left + (int)keys.b_count;
  const cls_global_keys a = keys.a + id, b = keys.b - a_left;
  cls_key rows[CLS_ITEMS];
  if (left + id >= CLS_TILE) {
    CLS_LOAD(rows, CLS_GROUP_SIZE, (ahead < a_left ? a : b)[ahead])
  } else {
    CLS_LOAD_PARTIAL(rows, CLS_GROUP_SIZE, left, (ahead < a_left ? a : b)[ahead], CLS_ZERO(cls_key))
  }
  CLS_FOR_ROWS(row) slots[row * CLS_GROUP_SIZE + id] = rows[row];
  const cls_local_sides staged = {slots, slots + a_count, a_count, keys.b_count, keys.a_fixed, keys.b_moving};
  return staged;
}
