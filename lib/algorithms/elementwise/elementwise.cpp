#include "algorithms/elementwise/elementwise.hpp"

#include <algorithm>

#include "core/types.hpp"
#include "primitives/map.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice {
namespace detail {

Elementwise::Elementwise(ContextState& state, const ElementwiseSpec& spec)
    : kernels_(state, spec_text(spec, std::nullopt, {{"operation", spec.operation}}), spec.devices),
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

const FittedProgram& Elementwise::program(const Target& wanted, Variant variant) const {
  return kernels_.program(wanted, variant, [&](const Target& target) {
    Recipe recipe{.hooks = {Hook{"void", "cls_apply", {{"long", "i"}}}.execute(kernels_.code().snippet("operation"))},
                  .arrays_are_disjoint = variant == Variant::disjoint};
    add_map_stage(recipe, target, map_policy(target, streamed_size_));
    if (variant == Variant::disjoint && vector_loads_.suit(target)) {
      const Policy shape = map_policy(target, VectorLoads::bytes);
      define_policy(recipe, shape);
      vector_loads_.add_to(recipe, recipe.hooks.front());
      recipe.add_templates({"gpu/map_runs.cl"});
      recipe.add_stages({"runs"}, shape.group_size);
    }
    return recipe;
  });
}

std::size_t Elementwise::checked_count(const ElementwiseCall& call, std::span<const Argument> args) const {
  const Binding binding(kernels_, args);
  binding.require_available();
  kernels_.target_for(*binding.queue(call.queue));
  return binding.checked_indices(call.range, effects_).count;
}

cl::Event Elementwise::enqueue(const ElementwiseCall& call, std::span<const Argument> args,
                               const Placement& placement) const {
  const Binding binding(kernels_, args, placement);
  const Indices indices = binding.checked_indices(call.range, effects_);
  const QueuePtr queue = binding.queue(call.queue);
  const Target& target = kernels_.target_for(*queue);

  Submission submission(kernels_.state(), queue, call);
  binding.declare_arrays(submission);
  if (indices.count == 0) return submission.finish();
  const Variant variant = binding.arrays_are_disjoint() ? Variant::disjoint : Variant::overlapping;
  const FittedProgram& kernels = program(target, variant);
  if (variant == Variant::disjoint && vector_loads_.suit(target) && vector_loads_.fit(binding, indices)) {
    const std::size_t groups = map_policy(kernels.target, VectorLoads::bytes)
                                   .groups(ceil_div(indices.count, vector_loads_.length()), target.device);
    submission.launch(kernels["runs"], groups, indices.start, static_cast<cl_long>(indices.count), binding.values());
  } else {
    launch_map_stage(submission, kernels, map_policy(kernels.target, streamed_size_), indices, binding.values());
  }
  return submission.finish();
}

}  // namespace detail

ElementwiseKernel::ElementwiseKernel(const cl::Context& context, const ElementwiseSpec& spec)
    : impl_(detail::make_algorithm<detail::Elementwise>(context, "elementwise", spec)) {}

cl::Event ElementwiseKernel::enqueue(const ElementwiseCall& call, std::span<const Argument> args) const {
  return impl_->enqueue(call, args);
}

}  // namespace clsplice
