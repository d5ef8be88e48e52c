#include "algorithms/descriptor.hpp"

namespace clsplice::detail {

Descriptor describe_merge() { return {}; }

}  // namespace clsplice::detail
