#include "primitives/segments.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "core/check.hpp"
#include "core/types.hpp"

namespace clsplice {
namespace detail {
namespace {

Array checked_bounds(const Array& array, std::string_view role) {
  if (!array) refuse("Segments: {}: the array is null", role);
  if (!is_integer_scalar(array.dtype()))
    refuse("Segments: {}: expected an array of integers, got an array of {}", role, describe(array.dtype()));
  return flat_slice(with_count(array, {}), 0, array.capacity());
}

}  // namespace

const SegmentsView& SegmentsView::of(const Segments& segments) {
  if (!segments) refuse("the segments are null");
  return *segments.view_;
}

Segments SegmentsView::wrapped() && {
  Segments segments;
  segments.view_ = std::make_shared<const SegmentsView>(std::move(*this));
  return segments;
}

void add_segments(Recipe& recipe) {
  for (const std::string name : {"cls_begins", "cls_ends", "cls_whole_counts", "cls_picks", "cls_pick_counts"}) {
    recipe.parameters.insert(recipe.parameters.end(),
                             {{"global const uchar*", name}, {"long", name + "_at"}, {"long", name + "_form"}});
  }
  recipe.parameters.insert(recipe.parameters.end(), {{"long", "cls_most_segments"},
                                                     {"long", "cls_counts_starts"},
                                                     {"long", "cls_uniform_size"},
                                                     {"long", "cls_most_picks"}});
}

KernelArguments segment_arguments(CommandList& commands, const Segments& segments, std::span<const Array> written) {
  const SegmentsView& view = SegmentsView::of(segments);
  const SegmentsView& whole = view.with_bounds();
  if (view.any_array() && &view_of(view.any_array()).storage->state() != &commands.state())
    refuse("the segments belong to another context");
  const auto numbers = [&](const Array& array) { return number_arguments(held_still(commands, array, written)); };
  KernelArguments all;
  for (const NumberArguments& number :
       {numbers(whole.begins), numbers(whole.ends), limit_arguments(commands, whole.counts, written),
        numbers(view.picks), limit_arguments(commands, view.picks ? view.counts : Limits(), written)}) {
    all.insert(all.end(), number.begin(), number.end());
  }
  for (const cl_ulong value :
       std::array<cl_ulong, 4>{whole.capacity, whole.counts_starts ? 1U : 0U, whole.size, view.capacity})
    all.push_back(KernelArgument::of(value));
  return all;
}

Axis::Axis(const Array& array, int axis, std::string_view who) : shape(view_of(array).shape) {
  const auto rank = std::ssize(shape);
  if (axis < -rank || axis >= rank) refuse("{}: there is no axis {} in an array of rank {}", who, axis, rank);
  const auto at = shape.begin() + (axis < 0 ? axis + rank : axis);
  index = static_cast<std::size_t>(at - shape.begin());
  outer = std::reduce(shape.begin(), at, std::size_t{1}, std::multiplies());
  length = *at;
  inner = std::reduce(at + 1, shape.end(), std::size_t{1}, std::multiplies());
}

std::vector<std::size_t> Axis::shape_of_lines() const {
  if (shape.size() == 1) return {1};
  std::vector<std::size_t> others = shape;
  others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
  return others;
}

void require_segments_or_axis(std::string_view who, const Segments& segments, const std::optional<int>& axis) {
  if (segments && axis) refuse("{}: give segments or an axis, not both", who);
}

}  // namespace detail

using namespace detail;

Segments Segments::uniform(Size count, Size size) {
  if (count > no_length / std::max<std::size_t>(size, 1))
    refuse("Segments: {} segments of {} are more than 2^62 indices", +count, +size);
  return SegmentsView{.capacity = count, .size = size}.wrapped();
}

Segments Segments::from_starts(const Array& starts) {
  const Array all = checked_bounds(starts, "starts");
  const std::size_t capacity = std::max<std::size_t>(all.size(), 1) - 1;
  SegmentsView view{.capacity = capacity,
                    .begins = all.slice(0, capacity),
                    .ends = all.slice(all.size() - capacity, all.size()),
                    .starts = starts,
                    .counts_starts = true};
  view.counts.add(starts.count());
  return std::move(view).wrapped();
}

Segments Segments::from_bounds(const Array& begins, const Array& ends) {
  SegmentsView view{.begins = checked_bounds(begins, "begins"),
                    .ends = checked_bounds(ends, "ends"),
                    .starts = begins,
                    .is_back_to_back = false};
  view.capacity = view.begins.size();
  if (view.ends.size() != view.capacity)
    refuse("Segments: there are {} begins and {} ends", view.capacity, view.ends.size());
  if (&view_of(begins).storage->state() != &view_of(ends).storage->state())
    refuse("Segments: the begins and the ends belong to different contexts");
  view.counts.add(begins.count());
  view.counts.add(ends.count());
  return std::move(view).wrapped();
}

Segments Segments::take(const Array& indices) const {
  const SegmentsView& whole = SegmentsView::of(*this);
  if (whole.picks)
    refuse("Segments: these are already taken from others; combine the two arrays of indices, and take from those");
  SegmentsView view{.is_back_to_back = false, .picks = checked_bounds(indices, "indices"), .whole = view_};
  view.capacity = view.picks.size();
  if (whole.begins && &view_of(whole.begins).storage->state() != &view_of(indices).storage->state())
    refuse("Segments: the indices belong to another context");
  view.counts.add(indices.count());
  return std::move(view).wrapped();
}

std::size_t Segments::capacity() const { return SegmentsView::of(*this).capacity; }

}  // namespace clsplice
