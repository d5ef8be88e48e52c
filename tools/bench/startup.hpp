// How long a new process takes to its first results, with and without warming.
#pragma once

#include <string>
#include <vector>

#include "report.hpp"

namespace bench {

/// `python` may be empty, to leave PyOpenCL out. Throws if a result is wrong, or a warmed start builds from source.
std::vector<StartupResult> measure_startup(const std::string& device_name, const std::string& python, int rounds);

}  // namespace bench
