// The algorithms behind `take` and `put`.
#pragma once

#include "clsplice/indexing.hpp"
#include "runtime/launch/launcher.hpp"

namespace clsplice::detail {

struct IndexingSpec {
  bool is_put = false;
  DType dtype{};
  DType index_dtype = "int";
  Devices devices{};

  friend bool operator==(const IndexingSpec&, const IndexingSpec&) = default;
};

/// Moves elements between an array's indexed places and consecutive ones.
class Indexing {
 public:
  /// A put's, as in `indexing/put.cl`. A take has only the last.
  enum class Step { clear, claim, move };

  Indexing(ContextState& state, const IndexingSpec& spec);

  /// If `x` is counted, so is the extent's dispatch.
  void append(CommandList& commands, const Extent& extent, const Array& x, const Array& indices, const Array& values,
              Step step = Step::move, const Array& owners = {}) const;

 private:
  bool is_put_;
  KernelSet kernels_;
};

/// `to[i] = x[indices[i]]`, over the extent.
void append_take(CommandList& commands, const Array& x, const Array& indices, const Extent& extent, const Array& to);

}  // namespace clsplice::detail
