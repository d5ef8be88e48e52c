#include "algorithms/descriptor.hpp"

namespace clsplice::detail {

Descriptor describe_merge_sort() { return {}; }

}  // namespace clsplice::detail
