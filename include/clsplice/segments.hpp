// Segments: the rows or groups that a call works by.
#pragma once

#include <memory>

#include "clsplice/array.hpp"

namespace clsplice {

namespace detail {
struct SegmentsView;
}

struct SegmentsCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  DType index_dtype{};  ///< Of a new array; by default `int`, or `long` where the segments' own integers need that.
};

/// Stretches of flat indices. It keeps its arrays, which are of any integer type and may be counted views, and each
/// call reads them anew. A segment whose end is before its begin is empty. Cheap to copy; nothing here waits for the
/// device.
class Segments {
 public:
  /// Null: a call then works on the whole.
  Segments() = default;

  static Segments uniform(Size count, Size size);
  /// Segment `s` goes from `starts[s]` up to but without `starts[s + 1]`.
  static Segments from_starts(const Array& starts);
  /// These may leave gaps, and lie in any order.
  static Segments from_bounds(const Array& begins, const Array& ends);
  /// Back to back from 0, by a scan of the sizes as they are now. A negative one counts as 0.
  static Segments from_sizes(const Array& sizes, const SegmentsCall& call = {});

  /// Segment `s` of the result is segment `indices[s]` of these, or empty if there is none. Nothing runs now. A counted
  /// view of indices gives as many segments. @throws ArgumentError if these are themselves taken from others.
  Segments take(const Array& indices) const;

  /// One for each segment.
  Array sizes(const SegmentsCall& call = {}) const;
  /// One more than there are segments. Those made from bounds, or taken, give their begins.
  Array starts(const SegmentsCall& call = {}) const;
  /// One element: the sum of the sizes.
  Array total(const SegmentsCall& call = {}) const;

  /// The most segments that there can be; their number, unless an array is counted.
  std::size_t capacity() const;
  explicit operator bool() const { return view_ != nullptr; }

 private:
  friend struct detail::SegmentsView;

  std::shared_ptr<const detail::SegmentsView> view_;
};

}  // namespace clsplice
