#include "primitives/map.hpp"

namespace clsplice::detail {

void add_map_stage(Recipe& recipe, const Target& target, const Policy& shape) {
  recipe.define("CLS_MAP_GROUP_SIZE", shape.group_size);
  recipe.define("CLS_MAP_ITEMS", shape.items);
  recipe.templates.emplace_back(target.strategy == Strategy::cpu ? "cpu/map.cl" : "gpu/map.cl");
  recipe.stages.push_back({"map", shape.group_size});
}

}  // namespace clsplice::detail
