#include "algorithms/elementwise/elementwise.hpp"

#include <algorithm>

#include "core/types.hpp"

namespace clsplice {
namespace detail {

Elementwise::Elementwise(ContextState& state, const ElementwiseSpec& spec)
    : spec_(spec),
      kernels_(state, spec_text(spec, std::nullopt, {{"operation", spec.operation}}), spec.devices),
      effects_(effects_of(kernels_.code(), spec.operation, {"i"})),
      vector_loads_(kernels_.code(), kernels_.code().snippet("operation"), effects_),
      streamed_size_(streamed_size(kernels_.code())) {
  for (const Target& target : kernels_.targets()) program(target, Variant::disjoint);
  if (code().survey.has_computed_include) build_other_variants();  // A later build would read the headers again.
}

void Elementwise::build_other_variants() const {
  if (std::ranges::count_if(kernels_.code().parameters, &Parameter::is_array) < 2) return;
  for (const Target& target : kernels_.targets()) program(target, Variant::overlapping);
}

void Elementwise::build_divided_variants() const {
  const SegmentPlan plan(state(), {});
  for (const Target& target : kernels_.targets()) {
    for (const Way way : {Way::walk, Way::lines}) {
      divided_program(target, way, /*arrays_are_disjoint=*/true);
      if (std::ranges::count_if(code().parameters, &Parameter::is_array) > 1) divided_program(target, way, false);
    }
  }
}

Hook Elementwise::hook() const {
  return Hook{"void", "cls_apply", {{"long", "i"}}}.execute(code().snippet("operation"));
}

const FittedProgram& Elementwise::divided_program(const Target& wanted, Way way, bool arrays_are_disjoint) const {
  const Variant walked = arrays_are_disjoint ? Variant::walk_disjoint : Variant::walk_overlapping;
  const Variant lined = arrays_are_disjoint ? Variant::lines_disjoint : Variant::lines_overlapping;
  return kernels_.program(wanted, way == Way::walk ? walked : lined, Dispatch::counted, [&](const Target& target) {
    Recipe recipe{.hooks = PlaceNames(code()).in_segments({hook()}), .arrays_are_disjoint = arrays_are_disjoint};
    add_divided_map(recipe, target, {way, streamed_size_, nullptr});
    return recipe;
  });
}

const FittedProgram& Elementwise::program(const Target& wanted, Variant variant, Dispatch dispatch) const {
  return kernels_.program(wanted, variant, dispatch, [&](const Target& target) {
    Recipe recipe{.hooks = PlaceNames(code()).in_whole({hook()}), .arrays_are_disjoint = variant == Variant::disjoint};
    add_map(recipe, target, map_policy(target, streamed_size_));
    if (variant == Variant::disjoint && vector_loads_.suit(target)) {
      recipe.set_policy(target, map_policy(target, VectorLoads::bytes));
      vector_loads_.add_to(recipe, recipe.hooks.front());
      recipe.add_kernels("elementwise/vectors.cl", {"runs"});
    }
    return recipe;
  });
}

std::size_t Elementwise::checked_count(const ElementwiseCall& call, std::span<const Argument> args) const {
  const Binding binding(kernels_, args);
  binding.require_fit_for_ranks();
  require_undivided(call, code().name, "a call across ranks");
  kernels_.target_for(*kernels_.queue_for(call.queue, args));
  return binding.checked_indices(call.range, effects_).count;
}

void Elementwise::append_divided(CommandList& commands, const ElementwiseCall& call, const Binding& binding) const {
  const Division division(code().name, binding, call, effects_);
  const Target& target = kernels_.target_for(*commands.queue());
  binding.declare_arrays(commands);
  division.map(commands, divided_program(target, division.way(), binding.arrays_are_disjoint()));
}

void Elementwise::append(CommandList& commands, const ElementwiseCall& call, std::span<const Argument> args,
                         const Placement& placement) const {
  const Binding binding(kernels_, args, placement);
  if (is_divided(call)) return append_divided(commands, call, binding);
  const Indices indices = binding.checked_indices(call.range, effects_);
  const Target& target = kernels_.target_for(*commands.queue());
  binding.declare_arrays(commands);
  if (indices.count == 0) return;
  const Variant variant = binding.arrays_are_disjoint() ? Variant::disjoint : Variant::overlapping;
  const Extent extent = binding.extent(commands, indices);
  const Launcher launch(commands, program(target, variant, extent.dispatch()), extent, binding.values());
  if (variant == Variant::disjoint && vector_loads_.suit(target) && vector_loads_.fit(binding, indices)) {
    launch(
        "runs",
        launch.groups_for(launch.policy().tiles(ceil_div(indices.count, vector_loads_.length())), map_groups_per_unit),
        indices.start);
  } else {
    launch_map(launch, indices.start, indices.step);
  }
}

cl::Event Elementwise::enqueue(const ElementwiseCall& call, std::span<const Argument> args,
                               const Placement& placement) const {
  CommandList commands(kernels_.state(), kernels_.queue_for(call.queue, args), call);
  append(commands, call, args, placement);
  return commands.submit();
}

}  // namespace detail

ElementwiseKernel::ElementwiseKernel(const cl::Context& context, const ElementwiseSpec& spec)
    : impl_(detail::make_algorithm<detail::Elementwise>(context, "elementwise", spec)) {}

cl::Event ElementwiseKernel::enqueue(const ElementwiseCall& call, std::span<const Argument> args) const {
  if (detail::is_divided(call)) impl_->state().record("elementwise_by_segments", impl_->spec());
  return impl_->enqueue(call, args);
}

}  // namespace clsplice
