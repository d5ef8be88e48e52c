// The one list of algorithms. Each NAME is a folder here, which defines `describe_NAME`.
#include "algorithms/descriptor.hpp"

// clang-format off
#define CLSPLICE_ALGORITHMS(f) \
  f(elementwise)               \
  f(reduction)                 \
  f(scan)                      \
  f(shortcuts)                 \
  f(select)                    \
  f(sort)                      \
  f(bitonic)                   \
  f(lists)                     \
  f(top_k)                     \
  f(random)                    \
  f(segments)                  \
  f(histogram)                 \
  f(runs)                      \
  f(merge)                     \
  f(indexing)                  \
  f(merge_sort)                \
  f(segmented_sort)            \
  f(exact)                     \
  f(distributed)
// clang-format on
#define CLSPLICE_DECLARE(name) Descriptor describe_##name();
#define CLSPLICE_DESCRIBE(name) describe_##name(),

namespace clsplice::detail {

CLSPLICE_ALGORITHMS(CLSPLICE_DECLARE)

const Descriptor& all_algorithms() {
  static const Descriptor& all = *[] {
    auto* joined = new Descriptor;  // Outlives users' static objects.
    for (const Descriptor& each : {CLSPLICE_ALGORITHMS(CLSPLICE_DESCRIBE)}) {
      joined->kinds.insert(joined->kinds.end(), each.kinds.begin(), each.kinds.end());
      joined->tunables.insert(joined->tunables.end(), each.tunables.begin(), each.tunables.end());
    }
    return joined;
  }();
  return all;
}

}  // namespace clsplice::detail
