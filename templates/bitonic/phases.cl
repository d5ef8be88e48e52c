// Sorts each line of an array by a bitonic network. A line counts as padded to a power of two with keys that are never
// less. Under the `cpu` strategy a group is one work-item, and its tile stays in cache.
//
// The bits of a padded index are, from the lowest: `column_bits` that pick one of several neighbouring lines, so that
// neighbours in memory stay together; `place_bits` for the place in the line; and the rest for the band of lines.
// A launch runs all the steps that lie within tiles of 2^CLS_TILE_BITS, up to CLS_STEPS at a time in registers.
#include "base/key.cl"
#include "block/bitonic.cl"
#include "block/tile.cl"

#define CLS_BANKED(slot) ((slot) + (slot) / 32)  // Spreads the slots of the last steps over the banks.

// The array is `outer` by `length` by `inner`.
typedef struct {
  long outer, length, inner;
  int column_bits, place_bits;
} cls_lines;

// What one launch does.
typedef struct {
  int low_bits, gap;        // A slot's low bits are those of the index. Its others lie `gap` bits higher there.
  int first_top, last_top;  // One merge for each of these slot bits, from that bit down to `bottom`.
  int bottom;
  int mirrors;  // Whether the merges begin here.
} cls_phase;

typedef struct {
  cls_key keys[CLS_BANKED(CLS_TILE)];
  cls_payload payloads[CLS_HAS_PAYLOAD ? CLS_BANKED(CLS_TILE) : 1];
} cls_bitonic_storage;

// One to one, and in the order of the values. The subtraction carries the negative NaNs round to the top.
CLS_INLINE cls_key cls_encode(cls_key bits, cls_key flip) {
  return CLS_FRACTION_BITS ? (bits >= CLS_SIGN ? ~bits : bits | CLS_SIGN) - CLS_FRACTION : bits ^ flip;
}

CLS_INLINE cls_key cls_decode(cls_key code, cls_key flip) {
  const cls_key turned = code + CLS_FRACTION;
  return CLS_FRACTION_BITS ? (turned >= CLS_SIGN ? turned - CLS_SIGN : ~turned) : code ^ flip;
}

CLS_INLINE long cls_bits_between(int low, int high) { return (1L << high) - (1L << low); }

// What all slots of a group's tile have in common.
typedef struct {
  long index;   // Of slot 0.
  long mirror;  // The bits that differ in the tile's upper half, to meet the mirror images outside the tile's bits.
  long outer;   // Of the first band.
  uint band, bands;  // Its number within that, and how many there are.
} cls_origin;

CLS_INLINE cls_origin cls_origin_of(long group, cls_lines lines, cls_phase phase) {
  const long in_gap = group & ((1L << phase.gap) - 1);
  cls_origin origin;
  origin.index = ((group - in_gap) << CLS_TILE_BITS) + (in_gap << phase.low_bits);
  origin.mirror = phase.mirrors && phase.low_bits < CLS_TILE_BITS
                      ? cls_bits_between(lines.column_bits, phase.low_bits + phase.gap)
                      : 0;
  origin.bands = ((lines.inner - 1) >> lines.column_bits) + 1;
  const long band = origin.index >> (lines.column_bits + lines.place_bits);
  origin.outer = band / origin.bands;
  origin.band = band % origin.bands;
  return origin;
}

// Where a slot's element is in the array; -1 for padding.
CLS_INLINE long cls_locate(int slot, cls_origin origin, cls_lines lines, cls_phase phase) {
  const int low = slot & ((1 << phase.low_bits) - 1);
  const long index =
      (origin.index + low + ((long)(slot - low) << phase.gap)) ^ (slot >= CLS_TILE / 2 ? origin.mirror : 0);
  if (lines.outer == 1 && lines.inner == 1) return index < lines.length ? index : -1;

  long outer = origin.outer;
  uint band = origin.band;
  if (lines.column_bits + lines.place_bits < CLS_TILE_BITS) {  // The tile holds several bands.
    band += slot >> (lines.column_bits + lines.place_bits);
    outer += band / origin.bands;
    band %= origin.bands;
  }
  const long place = index >> lines.column_bits & cls_bits_between(0, lines.place_bits);
  const long column = ((long)band << lines.column_bits) + (index & cls_bits_between(0, lines.column_bits));
  const bool exists = outer < lines.outer && place < lines.length && column < lines.inner;
  return exists ? (outer * lines.length + place) * lines.inner + column : -1;
}

CLS_INLINE void cls_compare(cls_key* keys, cls_payload* payloads, int first, int second) {
  const cls_key a = keys[first], b = keys[second];
  keys[first] = min(a, b);
  keys[second] = max(a, b);
  if (CLS_HAS_PAYLOAD) {
    const cls_payload of_a = payloads[first], of_b = payloads[second];
    payloads[first] = b < a ? of_b : of_a;
    payloads[second] = b < a ? of_a : of_b;
  }
}

// Takes the steps of the slot bits from `top` down, `steps` of them; that number is known when this is inlined.
CLS_INLINE void cls_take_steps(local cls_bitonic_storage* tile, int steps, int top, int bottom, bool mirrors) {
  const int size = 1 << steps, low = top + 1 - steps;
  const uint mirror = mirrors ? cls_bits_between(bottom, low) : 0;
#pragma unroll 1
  for (uint unit = get_local_id(0); unit < CLS_TILE >> steps; unit += CLS_GROUP_SIZE) {
    const uint first = CLS_BITONIC_FIRST(unit, steps, 1u << low);
    uint slots[1 << CLS_STEPS];
    cls_key keys[1 << CLS_STEPS];
    cls_payload payloads[1 << CLS_STEPS];
#pragma unroll
    for (int k = 0; k < size; ++k) {
      slots[k] = CLS_BANKED(CLS_BITONIC_SLOT(first, k, steps, 1u << low, mirror));
      keys[k] = tile->keys[slots[k]];
      if (CLS_HAS_PAYLOAD) payloads[k] = tile->payloads[slots[k]];
    }
    CLS_BITONIC_STEPS(steps, mirrors, cls_compare(keys, payloads, lower, upper))
#pragma unroll
    for (int k = 0; k < size; ++k) {
      tile->keys[slots[k]] = keys[k];
      if (CLS_HAS_PAYLOAD) tile->payloads[slots[k]] = payloads[k];
    }
  }
}

// Where the first element of a group's tile is; -1 if all its slots are padding, as are then those of a line's later
// tiles.
CLS_INLINE long cls_first_of(long group, cls_lines lines, cls_phase phase) {
  return cls_locate(0, cls_origin_of(group, lines, phase), lines, phase);
}

CLS_INLINE void cls_run_phase(local cls_bitonic_storage* tile, long group, global cls_key* keys, long key_offset,
                              global cls_payload* payloads, long payload_offset, ulong flip, cls_lines lines,
                              cls_phase phase) {
  const cls_origin origin = cls_origin_of(group, lines, phase);
  const long own = cls_locate(0, origin, lines, phase);  // Padding loads this, so that no load waits on a branch.
#pragma unroll 4
  for (int slot = get_local_id(0); slot < CLS_TILE; slot += CLS_GROUP_SIZE) {
    const long at = cls_locate(slot, origin, lines, phase);
    const cls_key code = cls_encode(keys[key_offset + (at >= 0 ? at : own)], flip);
    tile->keys[CLS_BANKED(slot)] = at >= 0 ? code : (cls_key)-1;
    if (CLS_HAS_PAYLOAD) tile->payloads[CLS_BANKED(slot)] = payloads[payload_offset + (at >= 0 ? at : own)];
  }

  for (int merge = phase.first_top, top = merge; merge <= phase.last_top;) {
    barrier(CLK_LOCAL_MEM_FENCE);
    const int steps = min(top + 1 - phase.bottom, CLS_STEPS);
    const bool mirrors = phase.mirrors && top == merge;
    if (steps == 1) cls_take_steps(tile, 1, top, phase.bottom, mirrors);
    if (steps == 2 && CLS_STEPS >= 2) cls_take_steps(tile, 2, top, phase.bottom, mirrors);
    if (steps == 3 && CLS_STEPS >= 3) cls_take_steps(tile, 3, top, phase.bottom, mirrors);
    if (steps == 4 && CLS_STEPS >= 4) cls_take_steps(tile, 4, top, phase.bottom, mirrors);
    top -= steps;
    if (top < phase.bottom) top = ++merge;
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // Others have read the element that slot 0 overwrites.

  for (int slot = get_local_id(0); slot < CLS_TILE; slot += CLS_GROUP_SIZE) {
    const long at = cls_locate(slot, origin, lines, phase);
    if (at < 0) continue;
    keys[key_offset + at] = cls_decode(tile->keys[CLS_BANKED(slot)], flip);
    if (CLS_HAS_PAYLOAD) payloads[payload_offset + at] = tile->payloads[CLS_BANKED(slot)];
  }
  CLS_RECONVERGE();
}

// A counted array is one line. If it has no more than `sorted` keys, the earlier phases have sorted it.
CLS_KERNEL(CLS_GROUP_SIZE)
void CLS_NAME(phase)(global cls_key* restrict keys, long key_offset, global cls_payload* restrict payloads,
                     long payload_offset, ulong flip, long outer, long length, long inner, long column_bits,
                     long place_bits, long low_bits, long gap, long first_top, long last_top, long bottom,
                     long begins_merges, long sorted, CLS_KERNEL_PARAMS) {
  local cls_bitonic_storage tile;
  CLS_ENTER();
  const cls_lines lines = {outer, CLS_IS_COUNTED ? cls_n : length, inner, column_bits, place_bits};
  const cls_phase phase = {low_bits, gap, first_top, last_top, bottom, begins_merges};
  long group = cls_group();
  if ((CLS_IS_COUNTED && cls_n <= sorted) || cls_first_of(group, lines, phase) < 0) return;
  do {
    cls_run_phase(&tile, group, keys, key_offset, payloads, payload_offset, flip, lines, phase);
    group += cls_groups();
  } while (CLS_IS_COUNTED && cls_first_of(group, lines, phase) >= 0);
  CLS_LEAVE();
}
