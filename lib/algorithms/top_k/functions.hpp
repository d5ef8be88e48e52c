// What `top_k` makes of an array.
#pragma once

#include <vector>

#include "algorithms/top_k/top_k.hpp"

namespace clsplice::detail {

struct TopKRows {
  /// @throws ArgumentError.
  TopKRows(const Array& given, const Count& k, const TopKCall& settings);

  /// With indices for rows of that size.
  std::shared_ptr<const TopK> kernel(std::size_t size) const;
  TopKeys shaped(TopKeys top) const;

  Array keys;
  Select select;
  std::vector<std::size_t> shape;  ///< Without the last axis.
  BatchedTopKCall call;
};

}  // namespace clsplice::detail
