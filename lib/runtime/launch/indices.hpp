// The indices that a call visits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clsplice/array.hpp"

namespace clsplice::detail {

/// Counts on the device, each once.
struct Limits : std::vector<Array> {
  /// `count` may be null.
  void add(const Array& count);
};

struct Indices {
  std::int64_t start = 0;
  std::int64_t step = 1;
  std::size_t count = 0;  ///< With limits, the most that there can be.
  Limits limits{};        ///< No index reaches any of them. They need a step of 1.

  /// @throws ArgumentError for a step of 0, or more indices than a `long` can count.
  static Indices of(const Range& range);
  /// Those of all its elements.
  static Indices of(const Array& array);

  /// Needs at least one index.
  std::int64_t last() const;
};

}  // namespace clsplice::detail
