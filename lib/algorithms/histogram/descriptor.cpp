#include "algorithms/descriptor.hpp"

namespace clsplice::detail {

Descriptor describe_histogram() { return {}; }

}  // namespace clsplice::detail
