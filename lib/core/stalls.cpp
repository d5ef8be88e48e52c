#include "core/stalls.hpp"

#include "core/check.hpp"

namespace clsplice::detail {

Stalls parse_stalls(std::string_view pattern) {
  if (pattern.size() > 64 || pattern.find_first_not_of(".tx") != std::string_view::npos)
    refuse("CLSPLICE_STALLS is '{}': expected up to 64 of the characters '.', 't' and 'x'", pattern);
  Stalls stalls{.period = pattern.size()};
  for (std::size_t tile = 0; tile < pattern.size(); ++tile) {
    if (pattern[tile] == 'x') stalls.before_total |= std::uint64_t{1} << tile;
    if (pattern[tile] != '.') stalls.before_last |= std::uint64_t{1} << tile;
  }
  return stalls;
}

}  // namespace clsplice::detail
