// The benchmark's results as a picture.
#pragma once

#include <string>
#include <string_view>

#include "report.hpp"

namespace bench {

/// Bars for the rows whose names begin with `group`, of which there is at least one.
std::string to_svg(const Report& report, std::string_view group);

}  // namespace bench
