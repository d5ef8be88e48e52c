// The host's half of `block/segments.cl`: a call's `segments` or `axis`.
#pragma once

#include <optional>

#include "clsplice/segments.hpp"
#include "codegen/prelude.hpp"
#include "runtime/launch/extent.hpp"

namespace clsplice::detail {

/// The length that segments are cut to where no array has a say.
inline constexpr std::size_t no_length = std::size_t{1} << 62;

struct SegmentsView {
  std::size_t capacity = 0;  ///< The most segments.
  std::size_t size = 0;      ///< Of each, if they are uniform.
  Array begins{};  ///< This and the next are null if they are uniform or taken; else uncounted, with one axis.
  Array ends{};
  Array starts{};              ///< What `Segments::starts` gives, if that is at hand.
  Limits counts{};             ///< The least of them is the number of segments,
  bool counts_starts = false;  ///< or one more.
  bool is_back_to_back = true;
  Array picks{};                                ///< Null unless they are taken from others; else like `begins`.
  std::shared_ptr<const SegmentsView> whole{};  ///< Those others, which alone have a size or bounds.

  /// @throws ArgumentError if they are null.
  static const SegmentsView& of(const Segments& segments);
  Segments wrapped() &&;

  bool is_uniform() const { return !begins && !picks; }
  /// Null if they are uniform.
  const Array& any_array() const { return picks ? picks : begins; }
  const SegmentsView& with_bounds() const { return whole ? *whole : *this; }
};

/// Gives CLS_PARAMS what `block/segments.cl` reads, after the recipe's parameters so far.
void add_segments(Recipe& recipe);

/// The values of those. The list's next launches may write the arrays `written`, and still see the segments as they are
/// now. @throws ArgumentError if the segments belong to another context.
KernelArguments segment_arguments(CommandList& commands, const Segments& segments, std::span<const Array> written = {});

/// An array as `outer` x `length` x `inner` elements. Its segments are the lines along the middle one, in the order of
/// the other two.
struct Axis {
  /// A counted view goes by its capacity. @throws ArgumentError, which begins with `who`, if there is no such axis.
  Axis(const Array& array, int axis, std::string_view who);

  std::size_t lines() const { return outer * inner; }
  /// Needs an `inner` of 1.
  Segments rows() const { return Segments::uniform(outer, length); }
  /// The array's, less this axis; one element if that was its only one.
  std::vector<std::size_t> shape_of_lines() const;

  std::vector<std::size_t> shape;
  std::size_t index = 0;
  std::size_t outer = 1;
  std::size_t length = 1;
  std::size_t inner = 1;
};

/// @throws ArgumentError if the call has both.
void require_segments_or_axis(std::string_view who, const Segments& segments, const std::optional<int>& axis);

}  // namespace clsplice::detail
