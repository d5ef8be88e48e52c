// Tiles that look-back is made to see as stalled for good, to test its fallback.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace clsplice::detail {

/// Each mask has a bit for each of `period` tiles, and then repeats.
struct Stalls {
  std::size_t period = 0;
  std::uint64_t before_total = 0;
  std::uint64_t before_last = 0;
};

/// A character for each tile: `.` if it runs, `t` if it posts only its total, `x` if nothing. @throws ArgumentError.
Stalls parse_stalls(std::string_view pattern);

}  // namespace clsplice::detail
