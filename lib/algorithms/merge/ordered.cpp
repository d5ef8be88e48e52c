#include "algorithms/merge/ordered.hpp"

#include "algorithms/merge/policy.hpp"
#include "primitives/call_snippets.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

NumberArguments counts_of_run(CommandList& commands, const KeysAndValues& run) {
  Limits limits;
  limits.add(run.keys.count());
  if (run.values) limits.add(run.values.count());
  return limit_arguments(commands, limits);
}

bool is_counted_run(const KeysAndValues& run) { return run.keys.count() || (run.values && run.values.count()); }

}  // namespace

std::string_view to_string(OrderedWork work) {
  constexpr std::array names{"merge",
                             "lower_bound",
                             "upper_bound",
                             "set_intersection",
                             "set_union",
                             "set_difference",
                             "set_symmetric_difference",
                             "inner_join",
                             "join_pairs"};
  return names.at(static_cast<std::size_t>(work));
}

SpecText ordered_text(const OrderedSpec& spec) {
  const std::string_view work = to_string(spec.work);
  // With one name, all four set operations share a program.
  SpecText text{.name = std::string(work.starts_with("set_") ? "set_operation" : work),
                .preamble = spec.preamble,
                .options = spec.options};
  declare_extra_arguments(text, spec.extra_args);
  return with_index_type(with_comparison(std::move(text), spec.dtype, spec.less_expr), spec.index_dtype);
}

OrderedKernels::OrderedKernels(ContextState& state, const OrderedSpec& spec)
    : work_(spec.work),
      kernels_(state, ordered_text(spec), spec.devices),
      comparator_(code(), spec.dtype),
      effects_(effects_of(code(), spec.less_expr, {"a", "b"})),
      accesses_(accesses_by(effects_)) {}

Binding OrderedKernels::bind(CommandList& commands, const Array& a, const Array& b,
                             std::span<const Argument> extras) const {
  Binding binding(kernels_, extras);
  binding.set_accesses(accesses_);
  binding.require_match(view_of(a), comparator_.dtype(), "the first array");
  binding.require_match(view_of(b), comparator_.dtype(), "the second array");
  binding.declare_arrays(commands);
  commands.use(a, Access::read);
  commands.use(b, Access::read);
  return binding;
}

Recipe OrderedKernels::two_arrays_recipe(const Target& target, const PolicyTable& table,
                                         std::size_t payload_size) const {
  Recipe recipe = comparator_.recipe(target, payload_size);
  recipe.set_policy(target, merging_policy(table, target, comparator_.dtype().size(), payload_size));
  recipe.define("CLS_HAS_SEGMENTS", false);
  for (const std::string side : {"cls_a", "cls_b"}) {
    recipe.parameters.insert(recipe.parameters.end(), {{"global const cls_key*", side},
                                                       {"long", side + "_at"},
                                                       {"global const cls_payload*", side + "_values"},
                                                       {"long", side + "_values_at"}});
  }
  recipe.parameters.insert(recipe.parameters.end(), {{"global const uchar*", "cls_a_limits"},
                                                     {"long", "cls_a_limits_at"},
                                                     {"long", "cls_a_limits_form"},
                                                     {"long", "cls_a_capacity"}});
  recipe.add_kernels("merge/two_arrays.cl", {"count"}, Policy{});
  return recipe;
}

OrderedKernels::TwoArrays OrderedKernels::launcher_for(CommandList& commands, const Binding& binding,
                                                       const KeysAndValues& a, const KeysAndValues& b,
                                                       const KernelArguments& more) const {
  Indices both{.count = a.keys.capacity() + b.keys.capacity()};
  const NumberArguments a_counts = counts_of_run(commands, a);
  const auto launcher = [&](const Extent& extent) {
    return Launcher(commands, kernels_.program_for(*commands.queue(), extent.dispatch()), extent, binding.values(),
                    WithOffset{a.keys}, WithOffset{a.values}, WithOffset{b.keys}, WithOffset{b.values}, a_counts,
                    a.keys.capacity(), more);
  };
  if (!is_counted_run(a) && !is_counted_run(b)) return {launcher(binding.extent(commands, both)), {}};
  const Array count = commands.allocate(index_type_for(both.count), 1);
  launcher(both.count)("count", 1, count, count.dtype().size() == sizeof(cl_long), counts_of_run(commands, b));
  both.limits.add(count);
  return {launcher(binding.extent(commands, both)), count};
}

}  // namespace clsplice::detail
