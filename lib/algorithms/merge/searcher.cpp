// The algorithm behind `lower_bound` and `upper_bound`, and two steps of a join.
#include "algorithms/merge/ordered.hpp"
#include "algorithms/merge/policy.hpp"
#include "primitives/index_type.hpp"

namespace clsplice::detail {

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
  recipe.define("CLS_INDEX", index_type_of(code()).name());
  recipe.define("CLS_COUNT", count_type_of(code()).name());
  recipe.define("CLS_IS_UPPER", work_ == OrderedWork::upper_bound || work_ == OrderedWork::join_pairs);
  recipe.define("CLS_MAKES_PAIRS", work_ == OrderedWork::join_pairs);
  recipe.define("CLS_COUNTS_MATCHES", work_ == OrderedWork::inner_join);
  recipe.add_kernels("merge/search.cl", {"anywhere", "between"});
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
  // For a few needles, a second launch would cost more than it saves.
  if (!needles_sorted || launch.tiles() <= launch.device().compute_units)
    return launch("anywhere", launch.groups(), results.places, results.matches, 1);
  const auto for_tiles = [&](const Array& like) {
    return like ? launch.scratch(like.dtype(), launch.tiles()) : Array();
  };
  const Results firsts{for_tiles(results.places), for_tiles(results.matches)};
  launch("anywhere", launch.policy().groups(launch.tiles(), launch.device()), firsts.places, firsts.matches,
         launch.policy().tile_size());
  const bool has_tiny_tiles = launch.policy().group_size == 1;
  launch("between", has_tiny_tiles ? launch.groups() : launch.groups_for(launch.tiles()), results.places,
         results.matches, firsts.places, firsts.matches);
}

}  // namespace clsplice::detail
