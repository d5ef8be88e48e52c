#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

std::size_t Launcher::groups_for(std::size_t tiles, std::size_t per_gpu_unit) const {
  const std::size_t groups_per_unit = device().is_cpu ? 4 : per_gpu_unit;
  const bool is_bounded = has_limits_ && !device().has(Quirk::cuts_long_loops);
  return is_bounded ? std::min(tiles, groups_per_unit * device().compute_units) : tiles;
}

}  // namespace clsplice::detail
