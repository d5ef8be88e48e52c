#include "algorithms/descriptor.hpp"

namespace clsplice::detail {

Descriptor describe_segmented_sort() { return {}; }

}  // namespace clsplice::detail
