// How many of the sorted keys are less than `bound`, which is not negative. KeyValueSorter's preamble.
long lower_bound(global const key_type* keys, long count, ulong bound) {
  long less = 0;
  while (count > 0) {
    const long lower_half = count / 2;
    const key_type key = keys[less + lower_half];
    const bool is_less = key < 0 || (ulong)key < bound;
    less += is_less ? lower_half + 1 : 0;
    count = is_less ? count - lower_half - 1 : lower_half;
  }
  return less;
}
