#include "algorithms/segments/plan.hpp"

#include "algorithms/segments/policy.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

constexpr std::size_t most_chunks = 1024;

std::size_t segments_per_mark(const Policy& policy) {
  return std::clamp<std::size_t>(64, policy.items, policy.tile_size());
}

/// For `cls_write_number`: the buffer of a new array, which may be null, and its form.
std::array<KernelArgument, 2> written_number(const Array& array) {
  return {buffer_argument(array), number_arguments(array).back()};
}

}  // namespace

void add_cuts(Recipe& recipe) {
  add_segments(recipe);
  recipe.parameters.insert(recipe.parameters.end(), {{"global const long*", "cls_cuts"}, {"long", "cls_most_shares"}});
}

SegmentPlan::SegmentPlan(ContextState& state, const Spec& spec) : kernels_(state, {.name = "segments"}, spec.devices) {
  kernels_.build_counted([](const Target& target) {
    Recipe recipe{.runs_if_empty = true};
    recipe.set_policy(target, plan_table.policy(target, sizeof(cl_int)));
    add_cuts(recipe);
    recipe.define("CLS_COUNT", "ulong");
    recipe.define("CLS_CHUNKS", most_chunks);
    recipe.define("CLS_MARKED", segments_per_mark(recipe.policy));
    recipe.add_kernels("segments/plan.cl", {"measure", "cut"});
    recipe.add_kernels("segments/tables.cl", {"tabulate", "clear_gaps"});
    return recipe;
  });
}

std::shared_ptr<const SegmentPlan> SegmentPlan::of(const CommandList& commands) {
  return commands.state().shared<SegmentPlan>(commands.queue()->device, Spec());
}

Launcher SegmentPlan::launcher(CommandList& commands, const Extent& length, const KernelArguments& arguments,
                               std::size_t shares) const {
  return {commands, kernels_.program_for(*commands.queue(), Dispatch::counted), length, arguments, Array(), shares};
}

Array SegmentPlan::cuts(CommandList& commands, const Extent& length, const KernelArguments& arguments,
                        std::size_t capacity, std::size_t shares, std::size_t tile, const Array& count) const {
  const Launcher launch = launcher(commands, length, arguments, shares);
  const Policy& policy = launch.policy();
  const std::size_t chunks = std::min(policy.groups(capacity, launch.device()), most_chunks);
  const Array marks = commands.scratch(dtype_of<cl_long>(), capacity / segments_per_mark(policy) + 1);
  const Array totals = commands.scratch(dtype_of<cl_long>(), chunks);
  Array found = commands.scratch(dtype_of<cl_long>(), 2 * shares + 3);
  launch("measure", chunks, marks, totals);
  launch("cut", policy.group_size == 1 ? 1 : shares / policy.group_size + 1, found, marks, totals, chunks, tile,
         written_number(count));
  return found;
}

Array SegmentPlan::table(CommandList& commands, const Segments& segments, bool wants_starts, const DType& dtype) const {
  const SegmentsView& view = SegmentsView::of(segments);
  const bool wants_end = wants_starts && view.is_back_to_back;
  const Array numbers = commands.allocate(dtype, view.capacity + (wants_end ? 1 : 0));
  const Array count = view.counts.empty() ? Array() : commands.allocate(index_type_for(numbers.size()), 1);
  const Launcher launch = launcher(commands, Extent(commands, {.count = no_length}, {}, Dispatch::counted),
                                   segment_arguments(commands, segments));
  launch("tabulate", launch.policy().groups(view.capacity, launch.device()), written_number(numbers), wants_starts,
         wants_end, written_number(count));
  return with_count(numbers, count);
}

void SegmentPlan::clear_gaps(CommandList& commands, const Segments& segments, const Array& array,
                             const Indices& indices) const {
  const SegmentsView& view = SegmentsView::of(segments);
  if (view.is_uniform() && view.capacity * view.size >= indices.count) return;
  const Launcher launch =
      launcher(commands, Extent(commands, indices, {}, Dispatch::counted), segment_arguments(commands, segments));
  launch("clear_gaps", launch.groups(), array, array.dtype().size(), view.is_back_to_back);
}

}  // namespace clsplice::detail
