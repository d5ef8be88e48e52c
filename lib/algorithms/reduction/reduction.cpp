#include "algorithms/reduction/reduction.hpp"

#include <algorithm>

#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"
#include "primitives/tiles.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {
namespace detail {
namespace {

SpecText text_of(const ReductionSpec& spec) {
  SpecText text = spec_text(
      spec, spec.dtype, {{"map_expr", spec.map_expr}, {"reduce_expr", spec.reduce_expr}, {"neutral", spec.neutral}});
  if (spec.arguments.empty() && spec.map_expr == ReductionSpec().map_expr) {
    text.arguments = fmt::format("const {}* in", spec.dtype.name());
  }
  return text;
}

Effects all_effects(const UserCode& code) {
  Effects effects = effects_of(code, code.snippet("map_expr").text, {"i"});
  effects |= effects_of(code, code.snippet("reduce_expr").text, {"a", "b"});
  return effects |= effects_of(code, code.snippet("neutral").text, {});
}

}  // namespace

Reduction::Reduction(ContextState& state, const ReductionSpec& spec)
    : kernels_(state, text_of(spec), spec.devices),
      map_effects_(effects_of(kernels_.code(), spec.map_expr, {"i"})),
      vector_loads_(kernels_.code(), kernels_.code().snippet("map_expr"), map_effects_),
      streamed_size_(streamed_size(kernels_.code())),
      may_write_(std::ranges::any_of(all_effects(kernels_.code()).arrays, &ArrayUse::may_write)) {
  require_small(code().name, "a reduction's values", code().dtype.size(), largest_held);
  for (const Target& target : kernels_.targets()) program(target);
}

/// A copy would not show the operator what the map has written.
bool Reduction::loads_vectors(const Target& target) const { return vector_loads_.suit(target) && !may_write_; }

Policy Reduction::shape(const Target& target) const {
  return reduce_policy(target, code().dtype, loads_vectors(target) ? VectorLoads::bytes : streamed_size_);
}

/// Only the end of a launch orders what a snippet writes before what another group's operator reads.
bool Reduction::takes_one_launch(const Target& target) const {
  return target.strategy == Strategy::gpu_single_pass && !may_write_;
}

const FittedProgram& Reduction::program(const Target& wanted) const {
  return kernels_.program(wanted, 0, [&](const Target& target) {
    const Policy tuned = shape(target);
    Recipe recipe{.hooks = {expression_hook("cls_neutral", {}, code().snippet("neutral")),
                            expression_hook("cls_map", {{"long", "i"}}, code().snippet("map_expr")),
                            expression_hook("cls_combine", {{"cls_value", "a"}, {"cls_value", "b"}},
                                            code().snippet("reduce_expr"))}};
    recipe.scratch = {{"long", "cls_runs_fit"}};
    define_policy(recipe, tuned);
    recipe.define("CLS_ROUNDS", may_round(code().dtype) ? 1 : 0);
    if (loads_vectors(target)) {
      vector_loads_.add_to(recipe, recipe.hooks[1]);
    } else {
      recipe.define("CLS_RUN", 1);
    }
    if (target.strategy == Strategy::cpu) {
      recipe.define("CLS_HAS_LOOPS", code().has_loops() ? 1 : 0);
      recipe.add_templates({"cpu/reduce.cl"});
      recipe.add_stages({"shares", "partials"}, 1);
    } else if (takes_one_launch(target)) {
      add_single_pass_code(recipe, target, tuned);
      recipe.define("CLS_STARTS_IN_ORDER", target.device.has(Quirk::starts_groups_in_order) ? 1 : 0);
      recipe.add_templates({"gpu/slate.cl", "gpu/reduce_share.cl", "gpu/reduce_single_pass.cl"});
      recipe.add_stages({"whole"}, tuned.group_size);
    } else {
      recipe.add_templates({"gpu/reduce_share.cl", "gpu/reduce_partials.cl"});
      recipe.add_stages({"shares", "partials"}, tuned.group_size);
    }
    recipe.add_templates({"common/reduce_in_order.cl"});
    recipe.add_stages({"in_order"}, 1);
    return recipe;
  });
}

Indices Reduction::checked_indices(const Binding& binding, const ReductionCall& call) const {
  if (call.out) {
    binding.require_match(view_of(call.out), code().dtype, "out");
    if (call.out.size() != 1) refuse("{}: out: expected one element, got {}", code().name, call.out.size());
  }
  return binding.checked_indices(call.range, map_effects_);
}

std::size_t Reduction::checked_count(const ReductionCall& call, std::span<const Argument> args) const {
  const Binding binding(kernels_, args);
  binding.require_available();
  return checked_indices(binding, call).count;
}

Array Reduction::declare_result(Submission& submission, const Binding& binding, const ReductionCall& call) const {
  binding.declare_arrays(submission);
  if (!call.out) return submission.allocate(code().dtype, 1);
  submission.use(view_of(call.out), Access::write);
  return call.out;
}

Reduced Reduction::fold(const ReductionCall& call, std::span<const Argument> args, const Placement& placement,
                        std::string_view values) const {
  const Binding binding(kernels_, args, placement);
  const QueuePtr queue = binding.queue(call.queue, call.out);
  const Array operands = array_of_bytes(kernels_.state(), queue, code().dtype, values, call.allocator);
  Submission submission(kernels_.state(), queue, call);
  submission.use(view_of(operands), Access::read);
  const Array result = declare_result(submission, binding, call);
  submission.launch(program(kernels_.target_for(*queue))["in_order"], 1, buffer_argument(result),
                    cl_ulong{result.offset()}, buffer_argument(operands), cl_ulong{operands.size()},
                    cl_ulong{checked_indices(binding, call).count}, binding.values(), cl_long{0});
  return {result, submission.finish()};
}

Reduced Reduction::enqueue(const ReductionCall& call, std::span<const Argument> args,
                           const Placement& placement) const {
  const Binding binding(kernels_, args, placement);
  const Indices indices = checked_indices(binding, call);
  const QueuePtr queue = binding.queue(call.queue, call.out);
  const FittedProgram& kernels = program(kernels_.target_for(*queue));
  const Target& target = kernels.target;
  const Policy tuned = shape(target);
  const std::size_t groups = tuned.groups(
      loads_vectors(target) ? ceil_div(indices.count, vector_loads_.length()) : indices.count, target.device);
  // On a CPU each block has a partial, so that the bits do not depend on the number of cores.
  const std::size_t partial_count =
      target.strategy == Strategy::cpu ? ceil_div(indices.count, tuned.tile_size()) : groups;

  Submission submission(kernels_.state(), queue, call);
  const Array result = declare_result(submission, binding, call);
  const ArrayView& out = view_of(result);
  const auto run = [&](const char* stage, std::size_t launched, const auto&... own) {
    submission.launch(kernels[stage], launched, own..., static_cast<cl_long>(indices.count), binding.values(),
                      cl_long{loads_vectors(target) && vector_loads_.fit(binding, indices) ? 1 : 0});
  };
  const auto out_offset = static_cast<cl_long>(out.offset);
  if (takes_one_launch(target)) {
    const Slate slate = prepare_slate(submission, kernels, groups, code().dtype);
    run("whole", groups == 1 ? 1 : groups + 1, out.buffer(), out_offset, slate.words, slate.stamp, indices.start,
        indices.step);
  } else if (partial_count <= 1) {
    run("shares", 1, out.buffer(), out_offset, indices.start, indices.step);
  } else {
    cl_mem partials = submission.scratch(code().dtype, partial_count);
    run("shares", groups, partials, cl_long{0}, indices.start, indices.step);
    run("partials", 1, out.buffer(), out_offset, partials, static_cast<cl_long>(partial_count));
  }
  return {result, submission.finish()};
}

}  // namespace detail

ReductionKernel::ReductionKernel(const cl::Context& context, const ReductionSpec& spec)
    : impl_(detail::make_algorithm<detail::Reduction>(context, "reduction", spec)) {}

Reduced ReductionKernel::enqueue(const ReductionCall& call, std::span<const Argument> args) const {
  return impl_->enqueue(call, args);
}

}  // namespace clsplice
