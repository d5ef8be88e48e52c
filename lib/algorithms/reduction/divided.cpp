// Reduction by segments, or along an axis.
#include "algorithms/reduction/reduction.hpp"

namespace clsplice::detail {

const FittedProgram& Reduction::divided_program(const Target& wanted, Way way) const {
  // The variant 0 is that of the whole.
  return kernels_.program(wanted, way == Way::walk ? 1 : 2, Dispatch::counted, [&](const Target& target) {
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
  const std::string& who = code().name;
  const Division division(who, binding, call, map_effects_);
  if (call.out) {
    binding.require_match(view_of(call.out), code().dtype, "out");
    if (call.out.count()) refuse_counted(who + ": out");
    if (call.out.size() != division.count())
      refuse("{}: out: expected an element for each of {} segments, got {}", who, division.count(), call.out.size());
    if (const std::optional<std::string> name = binding.overlapping(call.out))
      refuse("{}: out overlaps the argument '{}', which is read while results are written", who, *name);
  }
  const FittedProgram& program = divided_program(kernels_.target_for(*commands.queue()), division.way());
  binding.declare_arrays(commands);
  commands.use(call.out, Access::write);
  const Array out = call.out ? call.out : commands.allocate(code().dtype, division.count()).reshape(division.shape());
  const Array count = division.reduce(commands, program, out);
  return count ? with_count(out.reshape({out.size()}), count) : out;
}

}  // namespace clsplice::detail
