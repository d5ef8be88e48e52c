#include "host_rows.hpp"

namespace bench {

std::vector<HostRow> merge_rows(const Setting& /*setting*/) { return {}; }

}  // namespace bench
