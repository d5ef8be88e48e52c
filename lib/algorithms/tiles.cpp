#include "algorithms/tiles.hpp"

#include "core/types.hpp"

namespace clsplice::detail {

void add_counting(Recipe& recipe, const DType& count_type) {
  recipe.define("CLS_COUNT", count_type.name());
  recipe.add_templates({"common/count.cl", "common/partial.cl"});
}

void add_group_code(Recipe& recipe, const Target& target, const Shape& shape) {
  constexpr std::size_t warp_size = 32;
  const bool uses_ptx =
      target.strategy == Strategy::gpu_single_pass && target.device.is_nvidia && shape.group_size >= warp_size;
  recipe.define("CLS_PTX", uses_ptx ? 1 : 0);
  recipe.add_templates({"gpu/vendor.cl", "gpu/group.cl"});
}

void add_single_pass_code(Recipe& recipe, const Target& target, const Shape& shape) {
  add_group_code(recipe, target, shape);
  recipe.add_templates({"gpu/single_pass.cl"});
  recipe.stages.push_back({"reset", shape.group_size, /*takes_params=*/false});
}

cl_mem zeroed_words(Submission& submission, const Program& program, std::size_t count) {
  const Kernel& reset = program["reset"];
  cl_mem words = submission.scratch(dtype_of<cl_ulong>(), count);
  submission.launch(reset, ceil_div(count, reset.stage().group_size), words, static_cast<cl_long>(count));
  return words;
}

cl_mem prepare_look_back(Submission& submission, const Program& program, std::size_t tiles, const DType& dtype) {
  if (tiles == 1) return nullptr;
  // A word for each four bytes of each tile's value, then the ticket counter.
  return zeroed_words(submission, program, tiles * ceil_div(dtype.size(), sizeof(cl_uint)) + 1);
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
