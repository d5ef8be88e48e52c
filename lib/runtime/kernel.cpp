#include "runtime/kernel.hpp"

#include <utility>

#include "core/check.hpp"

namespace clsplice::detail {

Kernel::Kernel(cl_program program, std::string name, Stage stage)
    : handle_(create(CLSPLICE_NAMED(clCreateKernel), program, name.c_str())),
      name_(std::move(name)),
      stage_(std::move(stage)) {}

void Kernel::set(cl_uint& index, const RawArgument& argument) const {
  if (index == current_.size()) current_.emplace_back(nullptr, 0);
  if (!argument.is_surely(current_[index])) {
    check(clSetKernelArg(handle_(), index, argument.size(), argument.data()), "clSetKernelArg");
    current_[index] = argument;
  }
  ++index;
}

void Kernel::set(cl_uint& index, const RawArguments& arguments) const {
  for (const RawArgument& argument : arguments) set(index, argument);
}

}  // namespace clsplice::detail
