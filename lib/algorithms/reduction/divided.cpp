// Reduction by segments, or along an axis.
#include "algorithms/reduction/reduction.hpp"
#include "algorithms/reduction/results.hpp"

namespace clsplice::detail {

const FittedProgram& Reduction::divided_program(const Target& wanted, Way way) const {
  const Variant variant = way == Way::walk ? Variant::walk : Variant::lines;
  return kernels_.program(wanted, variant, Dispatch::counted, [&](const Target& target) {
    Recipe recipe{.hooks = PlaceNames(code()).in_segments(hooks())};
    add_divided_reduction(recipe, target, {way, streamed_size_, &code().dtype});
    return recipe;
  });
}

void Reduction::build_divided_variants() const {
  const SegmentPlan plan(state(), {});
  for (const Target& target : kernels_.targets()) {
    for (const Way way : {Way::walk, Way::lines}) divided_program(target, way);
  }
}

Array Reduction::append_divided(CommandList& commands, const ReductionCall& call, const Binding& binding) const {
  const Division division(code().name, binding, call, map_effects_);
  const Array out = declare_results(commands, code().name, binding, division, call.out, code().dtype);
  const FittedProgram& program = divided_program(kernels_.target_for(*commands.queue()), division.way());
  return counted_results(out, division.reduce(commands, program, out));
}

}  // namespace clsplice::detail
