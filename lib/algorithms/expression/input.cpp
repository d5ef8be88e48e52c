#include "algorithms/expression/input.hpp"

#include "algorithms/expression/assignment.hpp"

namespace clsplice::detail {
namespace {

/// Gives an algorithm its shape where no array has that. No snippet indexes it, and it lies where it overlaps nothing.
Array stand_in(const Array& any, const Shape& shape, std::size_t size) {
  ArrayView view = view_of(any);
  view.origin = SIZE_MAX / 2;
  view.offset = 0;
  view.size = size;
  view.shape = shape;
  view.dtype = dtype_of<cl_uchar>();
  view.is_whole = false;
  return Array(std::move(view));
}

}  // namespace

std::string declared_after(std::span<const Parameter> parameters) {
  std::string text;
  for (const Parameter& each : parameters)
    text += fmt::format(each.is_array ? fmt::runtime(", const {}* {}") : fmt::runtime(", {} {}"), each.dtype.name(),
                        each.name);
  return text;
}

Input::Input(CommandList& commands, const Expr& value, std::string_view who, const Segments& segments,
             std::optional<int> axis, Use use)
    : commands_(commands), dtype_(value.dtype()), axis_(axis) {
  if (const Array* array = bare_array(value)) {
    lead_ = *array;
    return;
  }
  require_segments_or_axis(who, segments, axis);
  const Expr last_part = within_one_kernel(commands, value);
  const Shape& shape = value.shape();
  Fusion& fusion = fusion_.emplace(commands, last_part, shape);
  const Array* whole = fusion.whole_array();
  if (whole == nullptr && segments) {  // Only an array can keep the segments within the expression.
    fusion_.reset();
    lead_ = append_evaluation(commands, last_part, /*is_scratch=*/true);
    return;
  }
  if (whole != nullptr) {
    fusion.set_lead(*whole);
    lead_ = as_stored_numbers(with_count(whole->shape() == shape ? *whole : whole->reshape(shape), fusion.count()));
  } else {
    lead_ = stand_in(first_array_of(value), shape, value.node().size());
  }
  if (!axis || use == Use::in_order) {
    fusion.index_flatly();
    return;
  }
  const Axis lines(lead_, *axis, who);
  fusion.index_along(lines.index);
  // If no array has the lines in memory, each may as well be a column, which one work-item reduces with no look-ups.
  if (whole == nullptr && lines.inner == 1 && !fusion.has_array_across(lines.index)) {
    lead_ = lead_.reshape({lines.length, lines.outer});
    axis_ = 0;
    results_shape_ = lines.shape_of_lines();
  }
}

std::vector<Argument> Input::arguments(const DType& passed, std::span<const Argument> others) const {
  std::vector<Argument> args = fusion_ ? fusion_->arguments_after(lead_)
                                       : std::vector<Argument>{passed == dtype_ ? lead_ : retyped(lead_, passed)};
  args.insert(args.end(), others.begin(), others.end());
  return args;
}

void Input::fuse(Snippet& arguments, Snippet& snippet, Snippet& preamble, const DType& passed) const {
  constexpr std::string_view element = "x[i]";
  const FormulaText text(fusion_.value().formula(), "x");
  arguments.replace(0, arguments.find(','),
                    fmt::format("const {}* x{}", lead_.dtype().name(), declared_after(text.parameters)));
  snippet.replace(snippet.find(element), element.size(),
                  passed.kind() == Kind::none ? text.value : text.stored_as(passed));
  preamble += text.preamble;
}

}  // namespace clsplice::detail
