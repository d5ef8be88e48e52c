#include "algorithms/descriptor.hpp"

namespace clsplice::detail {

Descriptor describe_segments() { return {}; }

}  // namespace clsplice::detail
