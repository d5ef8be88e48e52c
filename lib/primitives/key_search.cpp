#include "primitives/key_search.hpp"

namespace clsplice::detail {

KeySearch::KeySearch(ContextState& state, const KeySearchSpec& spec)
    : key_(spec.key), kernels_(state, {.name = "key_search"}, spec.devices) {
  kernels_.build_plain([&](const Target& target) {
    Recipe recipe{.templates = {"primitives/key_search.cl"},
                  .parameters = {{"global " + spec.count_type.name() + '*', "cls_counts"},
                                 {"global const CLS_KEY*", "cls_keys"},
                                 {"long", "cls_keys_at"},
                                 {"global const uchar*", "cls_key_count"}}};
    for (const char* name : {"cls_key_count_at", "cls_key_count_form", "cls_capacity", "cls_has_probes",
                             "cls_first_probe", "cls_is_inclusive", "cls_flip", "cls_mask"})
      recipe.parameters.push_back({"ulong", name});
    key_.add_to(recipe, /*payload_size=*/0);
    add_map(recipe, target, map_policy(target));
    return recipe;
  });
}

void KeySearch::append(CommandList& commands, const Array& keys, const KeyProbes& probes, const Array& counts) const {
  commands.use(keys, Access::read);
  commands.use(counts, Access::write);
  launch_map({commands, kernels_.program_for(*commands.queue()), counts.size(), counts, WithOffset{keys},
              limit_arguments(commands, Indices::of(keys).limits), keys.capacity(), !probes.first,
              probes.first.value_or(0), probes.is_inclusive, key_.flip(probes.descending), key_.mask(probes.key_bits)});
}

}  // namespace clsplice::detail
