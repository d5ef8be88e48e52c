#include "runtime/launch/indices.hpp"

#include <algorithm>
#include <utility>

#include "core/check.hpp"
#include "core/types.hpp"
#include "runtime/memory/storage.hpp"

namespace clsplice::detail {

void Limits::add(const Array& count) {
  if (count &&
      std::ranges::none_of(*this, [&](const Array& known) { return view_of(known).coincides(view_of(count)); }))
    push_back(count);
}

Indices Indices::of(const Array& array) {
  Indices indices{.count = view_of(array).size};
  indices.limits.add(view_of(array).count);
  return indices;
}

// The arithmetic is unsigned because the distance between two longs may not fit in one.

Indices Indices::of(const Range& range) {
  if (range.step == 0) refuse("the step of a range cannot be 0");
  const bool ascends = range.step > 0;
  const auto [low, high] = ascends ? std::pair(range.start, range.stop) : std::pair(range.stop, range.start);
  const auto step = static_cast<std::uint64_t>(range.step);
  const std::uint64_t distance = low < high ? static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) : 0;
  if (!std::in_range<std::int64_t>(distance))
    refuse("the range from {} to {} spans more than a long can count", range.start, range.stop);
  return {range.start, range.step, ceil_div(distance, ascends ? step : 0 - step)};
}

std::int64_t Indices::last() const { return start + static_cast<std::int64_t>(count - 1) * step; }

}  // namespace clsplice::detail
