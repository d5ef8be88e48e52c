#include "primitives/tiles.hpp"

#include "core/types.hpp"

namespace clsplice::detail {
namespace {

void define_ptx(Recipe& recipe, const Target& target, const Policy& shape) {
  constexpr std::size_t warp_size = 32;
  const bool uses_ptx = target.strategy == Strategy::gpu_single_pass && target.device.has(Quirk::takes_ptx) &&
                        shape.group_size >= warp_size;
  if (!recipe.defines("CLS_PTX")) recipe.define("CLS_PTX", uses_ptx ? 1 : 0);
}

}  // namespace

void add_counting(Recipe& recipe, const DType& count_type) {
  recipe.define("CLS_COUNT", count_type.name());
  recipe.add_templates({"common/count.cl", "common/partial.cl"});
}

void add_group_code(Recipe& recipe, const Target& target, const Policy& shape) {
  define_ptx(recipe, target, shape);
  recipe.define("CLS_NEEDS_EVEN_LOOPS", target.device.has(Quirk::miscompiles_uneven_loops) ? 1 : 0);
  recipe.add_templates({"gpu/vendor_teams.cl", "gpu/group.cl"});
}

void add_single_pass_code(Recipe& recipe, const Target& target, const Policy& shape) {
  define_ptx(recipe, target, shape);
  recipe.define("CLS_NVIDIA_GENERATION", target.device.nvidia_generation);
  recipe.add_templates({"gpu/vendor_memory.cl", "gpu/single_pass.cl"});
  recipe.stages.push_back({"reset", shape.group_size, /*takes_params=*/false});
}

void add_look_back_code(Recipe& recipe, const Target& target, const Policy& shape) {
  add_group_code(recipe, target, shape);
  add_single_pass_code(recipe, target, shape);
  recipe.add_templates({"gpu/slate.cl", "gpu/look_back.cl"});
}

void clear_words(Submission& submission, const FittedProgram& program, cl_mem words, std::size_t count) {
  const Kernel& reset = program["reset"];
  submission.launch(reset, ceil_div(count, reset.stage().group_size), words, static_cast<cl_long>(count));
}

std::size_t slate_words(std::size_t states, const DType& dtype) {
  return 1 + states * ceil_div(dtype.size(), sizeof(cl_uint));
}

Slate prepare_slate(Submission& submission, const FittedProgram& program, std::size_t states, const DType& dtype) {
  if (states == 1) return {};
  const Slate slate = submission.slate(slate_words(states, dtype));
  if (slate.unclean_words > 0) clear_words(submission, program, slate.words, slate.unclean_words);
  return slate;
}

Streams::Streams(const UserCode& code, const Effects& reading) {
  for (std::size_t index = 0; index < code.parameters.size(); ++index) {
    if (reading.arrays[index].seems_at_i && !code.parameters[index].in_constant_memory) parameters_.push_back(index);
  }
}

void Streams::add_to(Recipe& recipe) const {
  std::string calls;
  for (const std::size_t index : parameters_) calls += fmt::format("f({}); ", array_expression(index));
  recipe.define("CLS_FOR_EACH_STREAM(f)", calls);
}

std::size_t Streams::bytes_per_index(const Binding& binding, std::size_t size) const {
  std::size_t bytes = 0;
  for (const std::size_t index : parameters_) {
    const ArrayView& array = *binding.array(index);
    if (array.size < size) return 0;
    bytes += array.dtype.size();
  }
  return bytes;
}

}  // namespace clsplice::detail
