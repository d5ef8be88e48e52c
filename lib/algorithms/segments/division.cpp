#include "algorithms/segments/division.hpp"

#include "algorithms/segments/lines.hpp"
#include "algorithms/segments/policy.hpp"
#include "core/check.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

void carry_tails(const Division::Walk& walk, const Array& out, const Array& tails) {
  walk.launch("carry", ceil_div(walk.groups, walk.launch.policy().group_size), WithOffset{out}, tails);
}

/// That saves two launches, but measures many segments more slowly than they do. A count is taken to be small.
bool plans_itself(const SegmentsView& view, const FittedProgram& program) {
  constexpr std::size_t longest_strip = 8;
  const std::size_t strips = program.policy.window * program.policy.group_size * program.policy.group_size;
  return program.target.strategy == Strategy::gpu_single_pass && !view.is_uniform() &&
         (!view.counts.empty() || view.capacity <= longest_strip * strips);
}

}  // namespace

Indices indices_in_reach(const Binding& binding, const Effects& effects) {
  Indices indices{.count = no_length};
  for (std::size_t index = 0; index < effects.arrays.size(); ++index) {
    if (!effects.arrays[index].surely_at_i) continue;
    indices.count = std::min(indices.count, binding.array(index)->size);
    indices.limits.add(binding.array(index)->count);
  }
  return indices;
}

Division::Division(std::string_view who, const Binding& binding, const Segments& segments,
                   const std::optional<int>& axis, Indices indices)
    : binding_(binding), segments_(segments), indices_(std::move(indices)) {
  require_segments_or_axis(who, segments, axis);
  if (!axis) return;
  axis_.emplace(binding.first_array("size"), *axis, who);
  if (way() == Way::walk) {
    segments_ = axis_->rows();
  } else if (!indices_.limits.empty()) {
    refuse_counted(fmt::format("{}: along an axis that is not the last, an argument", who));
  }
}

Division::Walk Division::walk(CommandList& commands, const FittedProgram& program, const KernelArguments& own,
                              const Array& out, bool is_serial) const {
  const SegmentsView& view = SegmentsView::of(segments_);
  const Extent extent = binding_.extent(commands, indices_, {out}, Dispatch::counted);
  const KernelArguments arguments = segment_arguments(commands, segments_, binding_.written({out}));
  const std::size_t tile = program.policy.tile_size();
  const std::size_t shares = is_serial ? 1 : most_groups(program.policy, program.target);
  if (view.is_uniform()) {
    const std::size_t most_work = std::min(view.capacity * view.size, indices_.count) + view.capacity;
    const bool is_whole = view.size > 0 && view.capacity * view.size <= indices_.count && indices_.limits.empty();
    const std::size_t groups =
        std::clamp<std::size_t>(ceil_div(most_work - (is_whole ? view.capacity : 0), tile), 1, shares);
    return {Launcher(commands, program, extent, binding_.values(), own, arguments, Array(), shares),
            groups,
            groups > 1 && tile % std::max<std::size_t>(view.size, 1) != 0,
            {}};
  }
  const Array count = out && !view.counts.empty() ? commands.allocate(index_type_for(view.capacity), 1) : Array();
  const Array cuts = SegmentPlan::of(commands)->cuts(commands, extent.without_scalars(Dispatch::counted), arguments,
                                                     view.capacity, shares, tile, count);
  return {Launcher(commands, program, extent, binding_.values(), own, arguments, cuts, shares), shares, shares > 1,
          count};
}

Launcher Division::along_lines(CommandList& commands, const FittedProgram& program, const KernelArguments& own,
                               const Array& out) const {
  return {commands, program, binding_.extent(commands, indices_, {out}, Dispatch::counted), binding_.values(), own};
}

void Division::map(CommandList& commands, const FittedProgram& program, const KernelArguments& own) const {
  if (way() == Way::lines) return map_lines(along_lines(commands, program, own), *axis_);
  if (plans_itself(SegmentsView::of(segments_), program)) return plan_and_visit(commands, program, own);
  const Walk planned = walk(commands, program, own);
  planned.launch("visit", planned.groups);
}

void Division::plan_and_visit(CommandList& commands, const FittedProgram& program, const KernelArguments& own) const {
  const Extent extent = binding_.extent(commands, indices_, {}, Dispatch::counted);
  const Launcher launch(commands, program, extent, binding_.values(), own,
                        segment_arguments(commands, segments_, binding_.written({})), Array(), std::size_t{0});
  const std::size_t group = program.policy.group_size;
  const std::size_t chunks = std::clamp<std::size_t>(ceil_div(count(), group), 1, program.policy.window * group);
  // Each group pays for its own cuts, so there are fewer than a plan would have.
  const std::size_t shares = ceil_div(most_groups(program.policy, program.target), 4);
  launch("plan_and_visit", chunks + shares, launch.tile_states(chunks * (1 + group) + 1, dtype_of<cl_ulong>()));
}

Array Division::reduce(CommandList& commands, const FittedProgram& program, const Array& out) const {
  if (way() == Way::lines) {
    reduce_lines(along_lines(commands, program, {}, out), *axis_, out);
    return {};
  }
  const Walk planned = walk(commands, program, {}, out);
  const Array tails = planned.splits_segments ? commands.scratch(out.dtype(), planned.groups) : Array();
  planned.launch("segments", planned.groups, WithOffset{out}, tails);
  if (tails) carry_tails(planned, out, tails);
  return planned.count;
}

void Division::scan(CommandList& commands, const FittedProgram& program, const DType& dtype, const KernelArguments& own,
                    bool is_staged, bool is_serial) const {
  if (way() == Way::lines) {
    const Launcher launch = along_lines(commands, program, own);
    scan_lines(launch, *axis_, dtype, is_serial);
    if (is_staged) map_lines(launch, *axis_);
    return;
  }
  const Walk planned = walk(commands, program, own, {}, is_serial);
  Array carries;
  if (planned.splits_segments) {
    const Array tails = commands.scratch(dtype, planned.groups);
    carries = commands.scratch(dtype, planned.groups);
    planned.launch("segments", planned.groups, tails, /*finds_tails=*/true);
    carry_tails(planned, carries, tails);
  }
  planned.launch("segments", planned.groups, carries, /*finds_tails=*/false);
  if (is_staged) planned.launch("visit", planned.groups);
}

}  // namespace clsplice::detail
