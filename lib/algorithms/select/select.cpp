#include "algorithms/select/select.hpp"

#include "algorithms/select/policy.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {

Selector::Selector(ContextState& state, const SelectSpec& spec)
    : selection_(spec.selection), kernels_(state, text_of(spec), spec.devices), sieve_(code(), selection_) {
  kernels_.build(std::bind_front(&Selector::make_recipe, this));
}

Recipe Selector::make_recipe(const Target& target) const {
  Recipe recipe = sieve_.begin_recipe(target, select_policy(target, sieve_.element_type()));
  recipe.parameters.push_back({"global cls_element*", "cls_rejected"});
  recipe.parameters.push_back({"global " + index_type_of(code()).name() + '*', "cls_out_count"});
  recipe.define("CLS_PARTITION", selection_ == Selection::partition);
  if (sieve_.looks_back(target)) {
    recipe.add_kernels("select/single_pass.cl", {"tiles"});
  } else if (target.strategy == Strategy::gpu_portable) {
    recipe.add_kernels("select/two_pass.cl", {"test", "move"});
  } else {
    recipe.add_kernels("select/cpu.cl", {"move"});
  }
  return recipe;
}

void Selector::launch_kernels(const Launcher& launch, const Binding& binding) const {
  const DType& count_type = count_type_of(code());
  const Strategy strategy = launch.program().target.strategy;
  if (sieve_.looks_back(launch.program().target))
    return launch("tiles", launch.groups_for(launch.tiles()), launch.tile_states(launch.tiles(), count_type),
                  sieve_.streams().tiles_ahead(launch, binding));
  const Array masks = strategy == Strategy::cpu
                          ? launch.scratch(dtype_of<cl_ulong>(), ceil_div(launch.size(), 64))
                          : launch.scratch(dtype_of<cl_uint>(), launch.tiles() * launch.policy().group_size);
  const Array totals = launch.scratch(count_type, launch.groups());
  launch("test", launch.groups(), masks, totals);
  launch("move", launch.groups(), masks, totals);
}

Partitioned Selector::append(CommandList& commands, std::span<const Argument> args) const {
  Binding binding(kernels_, args);
  const Array& input = binding[0];
  const Extent extent = binding.extent(commands, sieve_.bind(binding));
  const FittedProgram& kernels = kernels_.program_for(*commands.queue(), extent.dispatch());
  binding.declare_arrays(commands);

  const bool is_partition = selection_ == Selection::partition;
  const Array kept = commands.allocate_like(input);
  const Array rejected = is_partition ? commands.allocate_like(input) : Array();
  const Array counts = commands.allocate(index_type_of(code()), is_partition ? 2 : 1);
  if (input.capacity() == 0) {
    commands.zero(counts);
  } else {
    launch_kernels({commands, kernels, extent, binding.values(), kept, rejected, counts}, binding);
  }
  if (!is_partition) return {kept, {}, counts, {}};
  ArrayView dropped = view_of(rejected);
  dropped.filled = counts.slice(1, 2);
  return {kept, Array(std::move(dropped)), counts.slice(0, 1), {}};
}

}  // namespace clsplice::detail
