#include "algorithms/merge_sort/segment_marks.hpp"

#include "algorithms/segments/division.hpp"

namespace clsplice::detail {

SegmentMarks::SegmentMarks(ContextState& state, const SegmentMarksSpec& spec)
    : spacing_(spec.spacing),
      clear_(
          state,
          {.arguments = "uchar* joins", .operation = "joins[i] = 0", .devices = spec.devices, .name = "clear_marks"}),
      kernels_(state, {.name = "segment_marks", .arguments = "uchar* joins, long2* spans"}, spec.devices) {
  for (const Target& target : kernels_.targets()) program(target);
}

const FittedProgram& SegmentMarks::program(const Target& wanted) const {
  return kernels_.program(wanted, 0, Dispatch::counted, [&](const Target& target) {
    Recipe recipe{.templates = {"merge/segment_marks.cl"}, .arrays_are_disjoint = true};
    recipe.define("CLS_JOINS", array_expression(0));
    recipe.define("CLS_SPANS", array_expression(1));
    recipe.define("CLS_SPAN_SPACING", spacing_);
    add_divided_map(recipe, target, {Way::walk, sizeof(cl_uint), nullptr});
    return recipe;
  });
}

SegmentMarks::Tables SegmentMarks::append(CommandList& commands, const Segments& segments,
                                          const Indices& indices) const {
  Tables tables{commands.scratch(dtype_of<cl_uchar>(), indices.count),
                commands.scratch(dtype_of<cl_long2>(), ceil_div(indices.count, spacing_))};
  clear_.append(commands, {},
                arguments(with_count(tables.joins, indices.limits.empty() ? Array() : indices.limits.front())));
  const auto args = arguments(tables.joins, tables.spans);
  const Binding binding(kernels_, args);
  Division(kernels_.code().name, binding, segments, {}, indices)
      .map(commands, program(kernels_.target_for(*commands.queue())));
  return tables;
}

}  // namespace clsplice::detail
