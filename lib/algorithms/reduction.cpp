#include "algorithms/reduction.hpp"

#include "algorithms/tuning.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "runtime/binding.hpp"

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

Recipe make_recipe(const UserCode& code, const Target& target) {
  const Shape shape = reduce_shape(target, code.dtype);
  Recipe recipe{
      .hooks = {expression_hook("cls_neutral", {}, code.snippet("neutral")),
                expression_hook("cls_map", {{"long", "i"}}, code.snippet("map_expr")),
                expression_hook("cls_combine", {{"cls_value", "a"}, {"cls_value", "b"}}, code.snippet("reduce_expr"))},
      .templates = {target.strategy == Strategy::cpu ? "cpu/reduce.cl" : "gpu/reduce.cl"},
      .stages = {{"shares", shape.group_size}, {"partials", shape.group_size}}};
  define_shape(recipe, shape);
  return recipe;
}

}  // namespace

Reduction::Reduction(ContextState& state, const ReductionSpec& spec)
    : kernels_(state, text_of(spec), spec.devices), map_effects_(effects_of(kernels_.code(), spec.map_expr, {"i"})) {
  for (const Target& target : kernels_.targets()) program(target);
}

const Program& Reduction::program(const Target& target) const {
  return kernels_.program(target, 0, [&] { return make_recipe(kernels_.code(), target); });
}

Reduced Reduction::enqueue(const ReductionCall& call, std::span<const Argument> args) const {
  const UserCode& code = kernels_.code();
  const Binding binding(kernels_, args);
  const Indices indices = binding.indices(call.range);
  binding.require_room(map_effects_, indices);
  if (call.out) {
    binding.require_match(view_of(call.out), code.dtype, "out");
    if (call.out.size() != 1) refuse("{}: out: expected one element, got {}", code.name, call.out.size());
  }
  const QueuePtr queue = binding.queue(call.queue, call.out);
  const Target& target = kernels_.target_for(*queue);
  const Program& kernels = program(target);
  const Shape shape = reduce_shape(target, code.dtype);
  const std::size_t groups = shape.groups(indices.count, target.device);
  // On a CPU each block has a partial, so that the bits do not depend on the number of cores.
  const std::size_t partial_count =
      target.strategy == Strategy::cpu ? ceil_div(indices.count, shape.tile_size()) : groups;

  Submission submission(kernels_.state(), queue, call);
  binding.declare_arrays(submission);
  const Array result = call.out ? call.out : submission.allocate(code.dtype, 1);
  const ArrayView& out = view_of(result);
  submission.use(out, Access::write);
  const auto out_offset = static_cast<cl_long>(out.offset);
  const auto n = static_cast<cl_long>(indices.count);
  if (partial_count <= 1) {
    submission.launch(kernels["shares"], 1, out.buffer(), out_offset, indices.start, indices.step, n, binding.values());
  } else {
    cl_mem partials = submission.scratch(code.dtype, partial_count);
    submission.launch(kernels["shares"], groups, partials, cl_long{0}, indices.start, indices.step, n,
                      binding.values());
    submission.launch(kernels["partials"], 1, out.buffer(), out_offset, partials, static_cast<cl_long>(partial_count),
                      n, binding.values());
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
