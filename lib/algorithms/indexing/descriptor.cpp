#include "algorithms/descriptor.hpp"

namespace clsplice::detail {

Descriptor describe_indexing() { return {}; }

}  // namespace clsplice::detail
