#include "host_rows.hpp"

namespace bench {

std::vector<HostRow> sorts_rows(const Setting& /*setting*/) { return {}; }

}  // namespace bench
