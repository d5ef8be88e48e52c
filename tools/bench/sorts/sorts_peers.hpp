// The peers of the sorts by segments. Their data must outlive them.
#pragma once

#include <span>

#include "trial.hpp"

namespace bench {

struct SegmentedKeys {
  Words keys;
  std::vector<int> starts;
};

/// The faster of CUB's two stable segmented sorts. If it `finds_order`, the result is where each key came from.
std::unique_ptr<Trial> cub_segmented_sort_trial(const SegmentedKeys& data, bool finds_order);
/// A parallel loop over `std::sort`, or over the parallel sort for a segment that would keep the others waiting.
std::unique_ptr<Trial> native_segmented_sort_trial(const SegmentedKeys& data, bool finds_order);

}  // namespace bench
