// What some code can do to one array.
#pragma once

#include <algorithm>
#include <cstdint>

namespace clsplice::detail {

/// How many elements before and after `[i]` may be touched.
struct Reach {
  static constexpr std::int64_t unbounded = std::int64_t{1} << 56;  ///< Beyond any array, but safe to add.
  static constexpr Reach anywhere() { return {unbounded, unbounded}; }
  static constexpr Reach to(std::int64_t shift) {
    return {std::max<std::int64_t>(-shift, 0), std::max<std::int64_t>(shift, 0)};
  }

  std::int64_t before = 0;
  std::int64_t after = 0;
};

struct ArrayUse {
  bool may_read = false;
  bool may_write = false;
  Reach reach{};
  bool surely_at_i = false;  ///< Every run of the snippet touches `[i]`.
  bool seems_at_i = false;   ///< A hint for speed, which may be wrong either way.

  bool is_used() const { return may_read || may_write; }
  /// Whether it may touch an element other than `[i]`.
  bool may_stray() const { return reach.before != 0 || reach.after != 0; }

  ArrayUse& operator|=(const ArrayUse& other) {
    may_read |= other.may_read;
    may_write |= other.may_write;
    reach = {std::max(reach.before, other.reach.before), std::max(reach.after, other.reach.after)};
    surely_at_i |= other.surely_at_i;
    seems_at_i |= other.seems_at_i;
    return *this;
  }
};

}  // namespace clsplice::detail
