#include "algorithms/reduction/reduction.hpp"

#include <algorithm>

#include "algorithms/reduction/policy.hpp"
#include "algorithms/reduction/results.hpp"
#include "core/check.hpp"
#include "core/limits.hpp"
#include "core/types.hpp"
#include "primitives/arithmetic.hpp"
#include "primitives/blocks.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {
namespace detail {
namespace {

SpecText text_of(const ReductionSpec& spec) {
  const auto alias = spec.type_aliases.find(spec.dtype.name());
  const DType& dtype = alias != spec.type_aliases.end() ? alias->second : spec.dtype;
  const bool is_sum = spec.reduce_expr.empty() && spec.neutral.empty() && dtype.kind() != Kind::structure &&
                      dtype.kind() != Kind::opaque;
  SpecText text = spec_text(spec, spec.dtype,
                            {{"map_expr", spec.map_expr},
                             {"reduce_expr", is_sum ? Snippet(addition(dtype)) : spec.reduce_expr},
                             {"neutral", is_sum ? Snippet(zero(dtype)) : spec.neutral}});
  if (spec.arguments.empty() && spec.map_expr == ReductionSpec().map_expr) {
    text.arguments = fmt::format("const {}* in", spec.dtype.name());
  }
  return text;
}

Effects operator_effects(const UserCode& code) {
  Effects effects = effects_of(code, code.snippet("reduce_expr").text, {"a", "b"});
  return effects |= effects_of(code, code.snippet("neutral").text, {});
}

}  // namespace

Reduction::Reduction(ContextState& state, const ReductionSpec& spec)
    : spec_(spec),
      kernels_(state, text_of(spec), spec.devices),
      map_effects_(effects_of(kernels_.code(), spec.map_expr, {"i"})),
      vector_loads_(kernels_.code(), kernels_.code().snippet("map_expr"), map_effects_),
      streamed_size_(streamed_size(kernels_.code())) {
  Effects effects = operator_effects(code());
  operator_uses_arrays_ = std::ranges::any_of(effects.arrays, &ArrayUse::is_used);
  may_write_ = std::ranges::any_of((effects |= map_effects_).arrays, &ArrayUse::may_write);
  require_small(code().name, "a reduction's values", code().dtype.size(), largest_held);
  kernels_.build([this](const Target& target) { return make_recipe(target, restricts()); });
  if (code().survey.has_computed_include) build_other_variants();  // A later build would read the headers again.
}

/// Without `restrict`, each index's loads would wait for the stores of the one before. But with it, an operator might
/// miss what another work-item has written.
bool Reduction::restricts() const { return may_write_ && !operator_uses_arrays_; }

const FittedProgram& Reduction::overlapping_program(const Target& wanted, Dispatch dispatch) const {
  return kernels_.program(wanted, Variant::overlapping, dispatch,
                          [&](const Target& target) { return make_recipe(target, /*arrays_are_disjoint=*/false); });
}

void Reduction::build_other_variants() const {
  if (!restricts()) return;
  for (const Target& target : kernels_.targets()) overlapping_program(target, Dispatch::plain);
}

/// A copy would not show the operator what the map has written.
bool Reduction::loads_vectors(const Target& target) const { return vector_loads_.suit(target) && !may_write_; }

/// Only the end of a launch orders what a snippet writes before what another group's operator reads.
bool Reduction::takes_one_launch(const Target& target) const {
  if (may_write_ && operator_uses_arrays_) return false;
  return target.strategy == Strategy::cpu ? posts_on_cpu(target.device, code().dtype)
                                          : target.strategy == Strategy::gpu_single_pass;
}

std::vector<Hook> Reduction::hooks() const {
  return {expression_hook("cls_neutral", {}, code().snippet("neutral")),
          expression_hook("cls_map", {{"long", "i"}}, code().snippet("map_expr")),
          expression_hook("cls_combine", {{"cls_value", "a"}, {"cls_value", "b"}, {"bool", "cls_unused"}},
                          code().snippet("reduce_expr"))};
}

Recipe Reduction::make_recipe(const Target& target, bool arrays_are_disjoint) const {
  Recipe recipe{.hooks = PlaceNames(code()).in_whole(hooks()),
                .parameters = {{"long", "cls_vectors_fit"}},
                .runs_if_empty = true};
  recipe.arrays_are_disjoint = arrays_are_disjoint;
  Policy policy = reduce_policy(target, code().dtype, loads_vectors(target) ? VectorLoads::bytes : streamed_size_);
  if (code().may_loop_in("map_expr") && target.strategy != Strategy::cpu) policy = with_loops(policy);
  recipe.set_policy(target, policy);
  define_operator(recipe, code().dtype, /*is_segmented=*/false);
  if (loads_vectors(target)) {
    vector_loads_.add_to(recipe, recipe.hooks[1]);
  } else {
    recipe.define("CLS_VECTOR", 1);
  }
  const bool is_cpu = target.strategy == Strategy::cpu;
  if (is_cpu) {
    recipe.define("CLS_ACCUMULATORS", recipe.policy.accumulators);
    recipe.define("CLS_HAS_LOOPS", code().has_loops());
  }
  if (takes_one_launch(target)) {
    add_tile_states(recipe);
    recipe.add_kernels(is_cpu ? "reduction/cpu_single_pass.cl" : "reduction/single_pass.cl", {"whole"});
  } else {
    recipe.add_kernels(is_cpu ? "reduction/cpu_two_pass.cl" : "reduction/two_pass.cl", {"shares", "partials"});
  }
  recipe.add_kernels("reduction/common.cl", {"in_order"}, Policy());
  return recipe;
}

Indices Reduction::checked_indices(const Binding& binding, const ReductionCall& call) const {
  require_one_result(code().name, binding, call.out, code().dtype);
  return binding.checked_indices(call.range, map_effects_);
}

std::size_t Reduction::checked_count(const ReductionCall& call, std::span<const Argument> args) const {
  const Binding binding(kernels_, args);
  binding.require_fit_for_ranks();
  require_undivided(call, code().name, "a call across ranks");
  return checked_indices(binding, call).count;
}

Array Reduction::declare_result(CommandList& commands, const Binding& binding, const ReductionCall& call) const {
  binding.declare_arrays(commands);
  commands.use(call.out, Access::write);
  return call.out ? call.out : commands.allocate(code().dtype, 1);
}

Reduced Reduction::fold(const ReductionCall& call, std::span<const Argument> args, const Placement& placement,
                        std::string_view values) const {
  const Binding binding(kernels_, args, placement);
  CommandList commands(kernels_.state(), kernels_.queue_for(call.queue, args, call.out), call);
  const Array operands = array_of_bytes(kernels_.state(), commands.queue(), code().dtype, values, call.allocator);
  commands.use(operands, Access::read);
  const Array result = declare_result(commands, binding, call);
  const Extent extent = binding.extent(commands, checked_indices(binding, call), {result});
  const Launcher launch(commands, kernels_.program_for(*commands.queue(), extent.dispatch()), extent, binding.values(),
                        false);
  launch("in_order", 1, WithOffset{result}, operands, operands.size());
  return {result, commands.submit()};
}

Array Reduction::append(CommandList& commands, const ReductionCall& call, std::span<const Argument> args,
                        const Placement& placement) const {
  const Binding binding(kernels_, args, placement);
  if (is_divided(call)) return append_divided(commands, call, binding);
  const Indices indices = checked_indices(binding, call);
  const Extent extent = binding.extent(commands, indices, {call.out});
  const bool may_write_out = may_write_ && call.out && binding.overlapping(call.out);
  const FittedProgram& program = restricts() && (may_write_out || !binding.arrays_are_disjoint())
                                     ? overlapping_program(kernels_.target_for(*commands.queue()), extent.dispatch())
                                     : kernels_.program_for(*commands.queue(), extent.dispatch());
  const Target& target = program.target;
  const Launcher launch(commands, program, extent, binding.values(),
                        loads_vectors(target) && vector_loads_.fit(binding, indices));
  const std::size_t groups = launch.policy().groups(
      loads_vectors(target) ? ceil_div(indices.count, vector_loads_.length()) : indices.count, target.device);
  // On a CPU each tile has a partial, so that the bits do not depend on the number of cores.
  const bool is_cpu = target.strategy == Strategy::cpu;
  const std::size_t partial_count = is_cpu ? std::max<std::size_t>(launch.tiles(), 1) : groups;
  Array result = declare_result(commands, binding, call);
  if (takes_one_launch(target)) {
    const std::size_t folders = is_cpu || groups == 1 ? 0 : 1;  // A GPU has a group that only folds.
    // A snippet's own write to the result's place must not come last.
    const Array total = may_write_out ? commands.scratch(code().dtype, 1) : Array();
    launch("whole", groups + folders, WithOffset{total ? total : result},
           launch.tile_states(partial_count, code().dtype), indices.start, indices.step);
    if (total) commands.copy(total, result);
  } else if (partial_count == 1) {
    launch("shares", 1, WithOffset{result}, indices.start, indices.step);
  } else {
    const Array partials = commands.scratch(code().dtype, partial_count);
    launch("shares", groups, WithOffset{partials}, indices.start, indices.step);
    launch("partials", 1, WithOffset{result}, partials, partial_count);
  }
  return result;
}

Reduced Reduction::enqueue(const ReductionCall& call, std::span<const Argument> args,
                           const Placement& placement) const {
  CommandList commands(kernels_.state(), kernels_.queue_for(call.queue, args, call.out), call);
  return {append(commands, call, args, placement), commands.submit()};
}

}  // namespace detail

ReductionKernel::ReductionKernel(const cl::Context& context, const ReductionSpec& spec)
    : impl_(detail::make_algorithm<detail::Reduction>(context, "reduction", spec)) {}

Reduced ReductionKernel::enqueue(const ReductionCall& call, std::span<const Argument> args) const {
  if (detail::is_divided(call)) impl_->state().record("reduction_by_segments", impl_->spec());
  return impl_->enqueue(call, args);
}

}  // namespace clsplice
