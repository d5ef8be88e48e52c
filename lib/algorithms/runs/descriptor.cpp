#include "algorithms/descriptor.hpp"

namespace clsplice::detail {

Descriptor describe_runs() { return {}; }

}  // namespace clsplice::detail
