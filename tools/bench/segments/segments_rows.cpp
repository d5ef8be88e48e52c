#include "host_rows.hpp"

namespace bench {

std::vector<HostRow> segments_rows(const Setting& /*setting*/) { return {}; }

}  // namespace bench
