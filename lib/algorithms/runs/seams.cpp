// The host's half of `runs/seams.cl`.
#include "algorithms/runs/runs.hpp"

namespace clsplice::detail {

const FittedProgram& RunFinder::seams_program(const Target& wanted) const {
  return kernels_.program(wanted, /*variant=*/1, Dispatch::plain, [&](const Target& target) {
    Recipe recipe{.hooks = {sieve_.test_hook(), combining_hook()}, .length_name = "N"};
    recipe.set_policy(target, Policy());
    recipe.define("CLS_VALUES", array_expression(code().parameters.size() - 1));
    recipe.add_kernels("runs/seams.cl", {"seams"});
    return recipe;
  });
}

void RunFinder::build_part_variants() const {
  for (const Target& target : kernels_.targets()) seams_program(target);
}

Array RunFinder::append_seams(CommandList& commands, std::span<const Argument> args, const Array& is_one_run,
                              std::size_t own, const Array& totals) const {
  const Binding binding(kernels_, args);
  binding.declare_arrays(commands);
  commands.use(is_one_run, Access::read);
  commands.use(totals, Access::write);
  Array goes_on = commands.allocate(dtype_of<cl_uchar>(), 1);
  const Launcher launch(commands, seams_program(kernels_.target_for(*commands.queue())), binding[0].size(),
                        binding.values());
  launch("seams", 1, is_one_run, own, totals, totals.offset() + totals.size() - 1, goes_on);
  return goes_on;
}

}  // namespace clsplice::detail
