#include "algorithms/descriptor.hpp"

#include "algorithms/indexing/indexing.hpp"

namespace clsplice::detail {
namespace {

Fields indexing_fields(IndexingSpec& spec) { return {CLSPLICE_REQUIRED(dtype), CLSPLICE_FIELD(index_dtype)}; }

}  // namespace

/// Both are maps, and tuned as those.
Descriptor describe_indexing() {
  return {{{"take", indexing_fields, build_all<Indexing, IndexingSpec>},
           {"put", indexing_fields, build_all<Indexing, IndexingSpec>, {.is_put = true}}}};
}

}  // namespace clsplice::detail
