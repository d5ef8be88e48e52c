#include "primitives/gather.hpp"

#include "core/limits.hpp"
#include "primitives/map.hpp"
#include "primitives/raw_type.hpp"

namespace clsplice::detail {

Gather::Gather(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices,
               std::size_t element_size, DType source_type)
    : kernels_(state, {.name = name.substr(0, longest_name - 7) + "_gather"}, devices),
      element_size_(element_size),
      source_type_(std::move(source_type)) {
  for (const Target& target : kernels_.targets()) program(target);
}

const FittedProgram& Gather::program(const Target& wanted) const {
  return kernels_.program(wanted, 0, [&](const Target& target) {
    Recipe recipe{.templates = {"common/gather.cl"},
                  .scratch = {{"global const cls_payload*", "cls_from"},
                              {"long", "cls_from_offset"},
                              {"global const " + source_type_.name() + '*', "cls_sources"},
                              {"global cls_payload*", "cls_to"}}};
    recipe.define("CLS_PAYLOAD", raw_type(element_size_));
    add_map_stage(recipe, target, map_policy(target));
    return recipe;
  });
}

void Gather::launch(Submission& submission, const Queue& queue, const ArrayView& from, cl_mem sources,
                    cl_mem to) const {
  const FittedProgram& gather = program(kernels_.target_for(queue));
  launch_map_stage(submission, gather, map_policy(gather.target), {.count = from.size}, from.buffer(),
                   static_cast<cl_long>(from.offset), sources, to);
}

}  // namespace clsplice::detail
