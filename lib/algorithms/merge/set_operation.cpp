// The algorithm behind the four set operations.
#include "algorithms/merge/ordered.hpp"
#include "algorithms/merge/policy.hpp"
#include "primitives/index_type.hpp"
#include "primitives/look_back.hpp"

namespace clsplice::detail {
namespace {

// The bits of cls_cases.
constexpr cl_ulong in_both = 1;
constexpr cl_ulong only_in_a = 2;
constexpr cl_ulong only_in_b = 4;

cl_ulong cases_kept_by(OrderedWork work) {
  if (work == OrderedWork::set_intersection) return in_both;
  if (work == OrderedWork::set_difference) return only_in_a;
  return only_in_a | only_in_b | (work == OrderedWork::set_union ? in_both : 0);
}

}  // namespace

SetOperation::SetOperation(ContextState& state, const OrderedSpec& spec) : OrderedKernels(state, spec) {
  kernels_.build(std::bind_front(&SetOperation::make_recipe, this));
}

Recipe SetOperation::make_recipe(const Target& target) const {
  Recipe recipe = two_arrays_recipe(target, set_table, /*payload_size=*/0);
  recipe.parameters.insert(recipe.parameters.end(), {{"global cls_key*", "cls_kept"},
                                                     {"global " + index_type_of(code()).name() + '*', "cls_out_count"},
                                                     {"long", "cls_room"},
                                                     {"long", "cls_cases"}});
  recipe.define("CLS_COUNT", count_type_of(code()).name());
  add_cuts(recipe, "merge/sets.cl");
  recipe.templates.emplace_back(target.strategy == Strategy::cpu ? "merge/sets_cpu.cl" : "merge/sets_gpu.cl");
  if (looks_back(target, are_repeatable(code(), effects_))) {
    add_look_back(recipe, target);
    recipe.add_kernels("merge/sets_single_pass.cl", {"tiles"});
  } else {
    recipe.add_kernels("merge/sets_two_pass.cl", {"sift", "move"});
  }
  return recipe;
}

Selected SetOperation::append(CommandList& commands, const Array& a, const Array& b,
                              std::span<const Argument> extras) const {
  const Binding binding = bind(commands, a, b, extras);
  const cl_ulong cases = cases_kept_by(work_);
  const std::size_t room = cases == in_both ? std::min(a.capacity(), b.capacity())
                                            : a.capacity() + ((cases & only_in_b) != 0 ? b.capacity() : 0);
  require_indexable(code(), room, "the result's capacity");
  Selected result{commands.allocate(a.dtype(), room), commands.allocate(index_type_of(code()), 1), {}};
  if (room == 0 || a.count() || b.count()) commands.zero(result.count);  // No tile may come to do that.
  if (room == 0) return result;

  const KernelArguments outputs{buffer_argument(result.out), buffer_argument(result.count), KernelArgument::of(room),
                                KernelArgument::of(cases)};
  const Launcher launch = launcher_for(commands, binding, {a}, {b}, outputs).launch;
  const DType& count_type = count_type_of(code());
  const Array cuts = launch_cuts(launch);
  if (looks_back(launch.program().target, are_repeatable(code(), effects_))) {
    launch("tiles", launch.groups_for(launch.tiles()), cuts, launch.tile_states(launch.tiles(), count_type),
           launch.policy().tiles_ahead(a.dtype().size(), launch.device()));
  } else {
    const Array held = launch.scratch(a.dtype(), launch.size());
    const Array totals = launch.scratch(count_type, launch.groups());
    launch("sift", launch.groups(), cuts, held, totals);
    launch("move", launch.groups(), cuts, held, totals);
  }
  return result;
}

}  // namespace clsplice::detail
