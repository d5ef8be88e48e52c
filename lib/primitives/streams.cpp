#include "primitives/streams.hpp"

#include <fmt/format.h>

namespace clsplice::detail {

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

std::size_t Streams::tiles_ahead(const Launcher& launch, const Binding& binding) const {
  std::size_t bytes = 0;
  for (const std::size_t index : parameters_) {
    const ArrayView& array = *binding.array(index);
    if (array.size < launch.size()) return 0;
    bytes += array.dtype.size();
  }
  return launch.policy().tiles_ahead(bytes, launch.device());
}

}  // namespace clsplice::detail
