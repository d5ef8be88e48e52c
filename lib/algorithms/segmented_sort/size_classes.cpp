#include "algorithms/segmented_sort/size_classes.hpp"

#include "core/check.hpp"
#include "primitives/map.hpp"

namespace clsplice::detail {

SizeClasses::SizeClasses(ContextState& state, const SizeClassesSpec& spec)
    : span_type_(spec.span_type), kernels_(state, {.name = "size_classes"}, spec.devices) {
  kernels_.build_counted([this](const Target& target) {
    Recipe recipe{.parameters = {{"long", "cls_longest"}}, .runs_if_empty = true};
    add_segments(recipe);
    recipe.set_policy(target, map_policy(target));
    if (span_type_.kind() != Kind::none) recipe.define("CLS_LISTED", span_type_.name());
    recipe.add_kernels("primitives/clear.cl", {"reset"});
    recipe.add_kernels("segmented_sort/classes.cl", {"tally", "list"});
    return recipe;
  });
}

ClassedSegments SizeClasses::append(CommandList& commands, const Extent& extent, const Segments& segments,
                                    const UnitRules& rules) const {
  constexpr std::size_t classes = 64;
  constexpr std::size_t words = 100;  // Of a cls_classes.
  const SegmentsView& view = SegmentsView::of(segments);
  if (view.capacity > INT32_MAX) refuse("{} segments are too many; the limit is {}", view.capacity, INT32_MAX);
  const Launcher launch(commands, kernels_.program_for(*commands.queue(), Dispatch::counted),
                        as_counted(commands, extent), rules.longest, segment_arguments(commands, segments));
  const std::size_t most_groups =
      launch.device().has(Quirk::cuts_long_loops) ? 4096 : 8 * launch.device().compute_units;
  const std::size_t groups = std::clamp<std::size_t>(launch.policy().tiles(view.capacity), 1, most_groups);
  ClassedSegments classed{launch.scratch(dtype_of<cl_ulong>(), words),
                          span_type_.kind() != Kind::none ? launch.scratch(span_type_, 2 * view.capacity)
                                                          : launch.scratch(dtype_of<cl_uint>(), view.capacity)};
  const Array booked = launch.scratch(dtype_of<cl_uint>(), groups * classes);
  launch("reset", ceil_div(words, launch.policy().group_size), classed.classes, words);
  launch("tally", groups, classed.classes, booked);
  launch("list", groups, classed.classes, booked, classed.list, rules.last_packed, rules.pack_bits,
         rules.least_piece_class, rules.most_pieces, view.is_back_to_back);
  return classed;
}

}  // namespace clsplice::detail
