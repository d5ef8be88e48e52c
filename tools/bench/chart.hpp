// The benchmark's results as a picture.
#pragma once

#include <string>
#include <string_view>

#include "report.hpp"

namespace bench {

bool is_charted(std::string_view work);
/// A bar for each such row that has a peer: our time, divided by that of CUDA's libraries or of native C++.
std::string to_svg(const Report& report);

}  // namespace bench
