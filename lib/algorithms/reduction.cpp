#include "algorithms/reduction.hpp"

#include "algorithms/tuning.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "runtime/bytes.hpp"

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
      .templates = {target.strategy == Strategy::cpu ? "cpu/reduce.cl" : "gpu/reduce.cl", "common/reduce_in_order.cl"},
      .stages = {{"shares", shape.group_size}, {"partials", shape.group_size}, {"in_order", 1}}};
  define_shape(recipe, shape);
  const NameSet& words = code.survey.identifiers;
  recipe.define("CLS_HAS_LOOPS",
                words.contains("for") || words.contains("while") || code.tandem != TandemPart::none ? 1 : 0);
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
                    cl_ulong{checked_indices(binding, call).count}, binding.values());
  return {result, submission.finish()};
}

Reduced Reduction::enqueue(const ReductionCall& call, std::span<const Argument> args,
                           const Placement& placement) const {
  const Binding binding(kernels_, args, placement);
  const Indices indices = checked_indices(binding, call);
  const QueuePtr queue = binding.queue(call.queue, call.out);
  const Target& target = kernels_.target_for(*queue);
  const Program& kernels = program(target);
  const Shape shape = reduce_shape(target, code().dtype);
  const std::size_t groups = shape.groups(indices.count, target.device);
  // On a CPU each block has a partial, so that the bits do not depend on the number of cores.
  const std::size_t partial_count =
      target.strategy == Strategy::cpu ? ceil_div(indices.count, shape.tile_size()) : groups;

  Submission submission(kernels_.state(), queue, call);
  const Array result = declare_result(submission, binding, call);
  const ArrayView& out = view_of(result);
  const auto out_offset = static_cast<cl_long>(out.offset);
  const auto n = static_cast<cl_long>(indices.count);
  if (partial_count <= 1) {
    submission.launch(kernels["shares"], 1, out.buffer(), out_offset, indices.start, indices.step, n, binding.values());
  } else {
    cl_mem partials = submission.scratch(code().dtype, partial_count);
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
