// The algorithm behind `lower_bound` and `upper_bound`, and two steps of a join.
#include "algorithms/merge/ordered.hpp"
#include "algorithms/merge/policy.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {
namespace {

void launch_anywhere(const Launcher& launch, const Array& keys, const Array& places) {
  const Policy& policy = launch.policy();
  const std::size_t indexed = keys.capacity() >> policy.steps;
  // An index pays if it has more keys than the samples, and no more than there are needles.
  if (indexed <= policy.capacity || indexed > launch.size())
    return launch("anywhere", launch.groups(), places, Array(), 0);
  std::size_t top = 1;
  while (keys.capacity() >> policy.steps * top > policy.capacity) ++top;
  const Array index =
      launch.scratch(keys.dtype(), (std::bit_ceil(keys.capacity()) >> (2 * policy.steps - 1)) + indexed);
  launch("index", policy.groups(indexed, launch.device()), index, top);
  launch("anywhere", launch.groups(), places, index, top);
}

}  // namespace

Searcher::Searcher(ContextState& state, const OrderedSpec& spec) : OrderedKernels(state, spec) {
  kernels_.build(std::bind_front(&Searcher::make_recipe, this));
}

Recipe Searcher::make_recipe(const Target& target) const {
  Recipe recipe = comparator_.recipe(target, /*payload_size=*/0);
  recipe.parameters = {{"global const cls_key*", "cls_needles"},  {"long", "cls_needles_at"},
                       {"global const cls_key*", "cls_keys"},     {"long", "cls_keys_at"},
                       {"global const uchar*", "cls_key_limits"}, {"long", "cls_key_limits_at"},
                       {"long", "cls_key_limits_form"},           {"long", "cls_key_capacity"}};
  recipe.set_policy(target, search_policy(target, comparator_.dtype().size()));
  recipe.define("CLS_SAMPLES", recipe.policy.capacity);
  recipe.define("CLS_STEPS", recipe.policy.steps);
  recipe.define("CLS_INDEX", index_type_of(code()).name());
  recipe.define("CLS_COUNT", count_type_of(code()).name());
  recipe.define("CLS_IS_UPPER", work_ == OrderedWork::upper_bound || work_ == OrderedWork::join_pairs);
  recipe.define("CLS_MAKES_PAIRS", work_ == OrderedWork::join_pairs);
  recipe.define("CLS_COUNTS_MATCHES", work_ == OrderedWork::inner_join);
  const bool is_cpu = target.strategy == Strategy::cpu;
  if (!is_cpu) add_cuts(recipe, "search/sorted_gpu.cl");
  recipe.add_kernels(is_cpu ? "search/sorted_cpu.cl" : "search/sorted_gpu.cl", {"between"});
  if (!is_for_join()) recipe.add_kernels("search/any_order.cl", {"index", "anywhere"});
  return recipe;
}

void Searcher::append(CommandList& commands, const Array& keys, const Array& needles, bool needles_sorted,
                      const Results& results, std::span<const Argument> extras) const {
  const Binding binding =
      work_ == OrderedWork::inner_join ? bind(commands, needles, keys, extras) : bind(commands, keys, needles, extras);
  require_indexable(code(), keys.capacity());
  if (results.places.capacity() == 0) return;
  const Extent extent = binding.extent(commands, Indices::of(results.places));
  const Launcher launch(commands, kernels_.program_for(*commands.queue(), extent.dispatch()), extent, binding.values(),
                        WithOffset{needles}, WithOffset{keys}, limit_arguments(commands, Indices::of(keys).limits),
                        keys.capacity());
  if (needles_sorted && launch.program().target.strategy == Strategy::cpu)
    return launch("between", launch.groups(), results.places, results.matches);
  // For a few needles, a second launch would cost more than it saves.
  if (!is_for_join() && (!needles_sorted || launch.tiles() <= launch.device().compute_units))
    return launch_anywhere(launch, keys, results.places);
  const Array brackets = launch_cuts(launch, 2);
  launch("between", launch.groups_for(launch.tiles()), results.places, results.matches, brackets);
}

}  // namespace clsplice::detail
