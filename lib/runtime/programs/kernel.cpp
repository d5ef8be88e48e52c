#include "runtime/programs/kernel.hpp"

#include <utility>

#include "core/check.hpp"

namespace clsplice::detail {

Kernel::Kernel(cl_program program, std::string name, std::size_t group_size, const DeviceFacts& device)
    : handle_(create(CLSPLICE_NAMED(clCreateKernel), program, name.c_str())),
      name_(std::move(name)),
      group_size_(group_size) {
  if (device.has(Quirk::understates_group_limits)) return;
  group_limit_ = query<std::size_t>(CLSPLICE_NAMED(clGetKernelWorkGroupInfo), handle_(), device.id,
                                    cl_uint{CL_KERNEL_WORK_GROUP_SIZE});
  local_bytes_ = query<cl_ulong>(CLSPLICE_NAMED(clGetKernelWorkGroupInfo), handle_(), device.id,
                                 cl_uint{CL_KERNEL_LOCAL_MEM_SIZE});
}

Kernel Kernel::for_one_launch(const DeviceFacts& device) const {
  Kernel own(query<cl_program>(CLSPLICE_NAMED(clGetKernelInfo), handle_(), cl_uint{CL_KERNEL_PROGRAM}), name_,
             group_size_, device);
  own.origin_ = origin_;
  return own;
}

/// clvk refuses a null buffer, which OpenCL allows. So no kernel may tell by a pointer whether it has an array.
cl_int Kernel::set_placeholder(cl_uint index) const {
  if (placeholder_() == nullptr) {
    auto* const context = query<cl_context>(CLSPLICE_NAMED(clGetKernelInfo), handle_(), cl_uint{CL_KERNEL_CONTEXT});
    placeholder_ =
        cl::Buffer(create(CLSPLICE_NAMED(clCreateBuffer), context, cl_mem_flags{}, std::size_t{256}, nullptr));
  }
  return clSetKernelArg(handle_(), index, sizeof(cl_mem), &placeholder_());
}

void Kernel::change(cl_uint index, const KernelArgument& argument) const {
  cl_int status = clSetKernelArg(handle_(), index, argument.size(), argument.data());
  const bool is_null = argument.kind() == KernelArgument::buffer && argument.handle() == nullptr;
  if (is_null && (status == CL_INVALID_MEM_OBJECT || status == CL_INVALID_ARG_VALUE)) status = set_placeholder(index);
  check(status, "clSetKernelArg");
  if (index == current_.size()) current_.push_back(argument);
  current_[index] = argument;
}

}  // namespace clsplice::detail
