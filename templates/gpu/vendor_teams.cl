// Work within a group, for NVIDIA and as a portable twin. CLS_PTX picks.
//
// cls_scan_teams: the work-items form teams of CLS_TEAM neighbours. Leaves in partials[lane] the result from the
// start of that lane's team up to its `own`, and ends with a barrier.
// cls_count_in_team: the whole group calls this together, each team with counters of its own that start at zero. Adds
// one to that of `digit`, as if the team's members took turns, and returns what it held before.
// cls_transpose: the whole group calls this together. Each CLS_WORD_BITS neighbours hold the rows of a square of bits,
// and get its columns. `room` may be used again after a barrier.
#define CLS_WORD_BITS (CLS_GROUP_SIZE < 32 ? CLS_GROUP_SIZE : 32)
#define CLS_WORDS_IN_ROW (CLS_GROUP_SIZE / CLS_WORD_BITS)

typedef uint cls_squares[CLS_PTX ? 1 : CLS_WORDS_IN_ROW][CLS_WORD_BITS];

#if CLS_PTX
#define CLS_TEAM 32  // A warp.

CLS_INLINE uint cls_shuffle_word_up(uint word, uint distance) {
  asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(word) : "r"(distance));
  return word;
}

CLS_INLINE cls_partial cls_shuffle_up(cls_partial partial, uint distance) {
  union {
    uint words[(sizeof(cls_value) + 3) / 4];
    cls_value value;
  } moved = {{0}};
  moved.value = partial.value;
#pragma unroll
  for (int k = 0; k < (int)(sizeof moved.words / 4); ++k)
    moved.words[k] = cls_shuffle_word_up(moved.words[k], distance);
#if CLS_SEGMENTED
  return cls_make_partial(moved.value, cls_shuffle_word_up(cls_has_start(partial), distance));
#else
  return cls_make_partial(moved.value, false);
#endif
}

CLS_INLINE void cls_scan_teams(local cls_partial* partials, cls_partial own, CLS_PARAMS) {
  const uint lane = get_local_id(0);
#pragma unroll
  for (uint distance = 1; distance < CLS_TEAM; distance *= 2) {
    const cls_partial earlier = cls_shuffle_up(own, distance);
    if (lane % CLS_TEAM >= distance) own = cls_join(earlier, own, CLS_ARGS);
  }
  partials[lane] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
}

CLS_INLINE uint cls_count_in_team(local uint* counters, uint digit, int digit_bits) {
  uint peers = ~0u;  // The members with this digit. A ballot for each bit is faster than match.any.
#pragma unroll
  for (int bit = 0; bit < digit_bits; ++bit) {
    uint alike;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
                 : "=r"(alike)
                 : "r"(digit & 1u << bit));
    peers &= alike;
  }
  const uint before = counters[digit], lower = peers & ((1u << get_local_id(0) % CLS_TEAM) - 1);
  asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
  if (lower == 0) counters[digit] = before + popcount(peers);
  asm volatile("bar.warp.sync 0xffffffff;" ::: "memory");
  return before + popcount(lower);
}

CLS_INLINE uint cls_transpose(local cls_squares room, uint bits) {
#pragma unroll
  for (uint width = 16; width > 0; width /= 2) {  // Swaps the off-diagonal blocks of that width.
    const uint low = ~0u / ((1u << width) + 1);
    uint other;
    asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(other) : "r"(bits), "r"(width));
    bits = get_local_id(0) & width ? bitselect(bits, other >> width, low) : bitselect(other << width, bits, low);
  }
  return bits;
}

#else
#define CLS_TEAM (CLS_GROUP_SIZE < 16 ? CLS_GROUP_SIZE : 16)

CLS_INLINE void cls_scan_teams(local cls_partial* partials, cls_partial own, CLS_PARAMS) {
  const uint lane = get_local_id(0);
  partials[lane] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < CLS_GROUP_SIZE / CLS_TEAM) {
    local cls_partial* team = partials + lane * CLS_TEAM;
    cls_partial running = team[0];
    for (int k = 1; k < CLS_TEAM; ++k) team[k] = running = cls_join(running, team[k], CLS_ARGS);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

CLS_INLINE uint cls_count_in_team(local uint* counters, uint digit, int digit_bits) {
  const uint member = 1u << get_local_id(0) % CLS_TEAM;
  atomic_or(counters + digit, member << 16);  // The members with this digit sign in above the count.
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint peers = counters[digit] >> 16, before = counters[digit] & 0xffff, lower = peers & (member - 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lower == 0) counters[digit] = before + popcount(peers);
  barrier(CLK_LOCAL_MEM_FENCE);
  return before + popcount(lower);
}

CLS_INLINE uint cls_transpose(local cls_squares room, uint bits) {
  const uint square = get_local_id(0) / CLS_WORD_BITS, own = get_local_id(0) % CLS_WORD_BITS;
  room[square][own] = bits;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint column = 0;
#pragma unroll
  for (int row = 0; row < CLS_WORD_BITS; ++row) column |= (room[square][row] >> own & 1) << row;
  return column;
}
#endif
