#include "primitives/gather.hpp"

#include "core/limits.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {

Gather::Gather(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices,
               std::size_t element_size, const DType& source_type)
    : kernels_(state, {.name = name.substr(0, longest_name - 7) + "_gather"}, devices) {
  kernels_.build([element_size, source_type](const Target& target) {
    Recipe recipe{.templates = {"primitives/gather.cl"},
                  .parameters = {{"global const cls_payload*", "cls_from"},
                                 {"long", "cls_from_offset"},
                                 {"global const " + source_type.name() + '*', "cls_sources"},
                                 {"global cls_payload*", "cls_to"}}};
    recipe.define("CLS_PAYLOAD", raw_type(element_size));
    add_map(recipe, target, map_policy(target));
    return recipe;
  });
}

void Gather::append(CommandList& commands, const Extent& extent, const Array& from, const Array& sources,
                    const Array& to) const {
  commands.use(from, Access::read);
  launch_map(
      {commands, kernels_.program_for(*commands.queue(), extent.dispatch()), extent, WithOffset{from}, sources, to});
}

}  // namespace clsplice::detail
