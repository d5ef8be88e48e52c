#include "host_rows.hpp"

namespace bench {

std::vector<HostRow> histogram_rows(const Setting& /*setting*/) { return {}; }

}  // namespace bench
