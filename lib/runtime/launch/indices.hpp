// The indices that a call visits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "clsplice/call.hpp"

namespace clsplice::detail {

struct Indices {
  std::int64_t start = 0;
  std::int64_t step = 1;
  std::size_t count = 0;

  /// @throws ArgumentError for a step of 0, or more indices than a `long` can count.
  static Indices of(const Range& range);

  /// Needs at least one index.
  std::int64_t last() const;
};

}  // namespace clsplice::detail
