// Appends launches of one program's kernels to a list. They all have the same CLS_KERNEL_PARAMS.
#pragma once

#include "runtime/launch/extent.hpp"
#include "runtime/programs/kernel_set.hpp"

namespace clsplice::detail {

/// A value is an integer or a bool, which travels in 64 bits; an Array, or one WithOffset; or KernelArguments.
/// The caller tells the list which arrays it uses.
class Launcher {
 public:
  /// `values` are those of the binding, then of the recipe's `parameters`. The program is for the extent's dispatch.
  template <class... Values>
  Launcher(CommandList& commands, const FittedProgram& program, const Extent& extent, const Values&... values)
      : commands_(commands),
        program_(program),
        size_(extent.capacity()),
        has_limits_(extent.has_limits()),
        shared_(commands.add_arguments(size_, extent.arguments(), values...)) {
    commands.keep(program.program);
  }

  template <class... Own>
  void operator()(std::string_view kernel, std::size_t groups, const Own&... own) const {
    commands_.launch({&program_[kernel], groups, commands_.add_arguments(own...), shared_});
  }

  /// The two arguments for that many states of `block/tile_states.cl`, in a program that has `primitives/clear.cl`.
  /// A single state needs no memory, since no other group would read it.
  std::array<KernelArgument, 2> tile_states(std::size_t states, const DType& dtype) const {
    if (states == 1) return {KernelArgument::of(cl_mem{}), KernelArgument::of(cl_ulong{0})};
    return commands_.tile_states(1 + states * ceil_div(dtype.size(), sizeof(cl_uint)),
                                 {&program_["reset"], 0, {}, shared_});
  }
  Array scratch(const DType& dtype, std::size_t size) const { return commands_.scratch(dtype, size); }

  const FittedProgram& program() const { return program_; }
  const Policy& policy() const { return program_.policy; }
  const DeviceFacts& device() const { return program_.target.device; }
  /// With limits, the capacity.
  std::size_t size() const { return size_; }
  std::size_t tiles() const { return policy().tiles(size_); }
  std::size_t groups() const { return policy().groups(size_, device()); }
  /// For a kernel whose groups go on while `cls_takes_another`. Spare groups cost time, so a count gets only enough to
  /// fill the device a few times; but not where the driver would cut their loops short.
  std::size_t groups_for(std::size_t tiles, std::size_t per_gpu_unit = 32) const;

 private:
  CommandList& commands_;
  const FittedProgram& program_;
  std::size_t size_;
  bool has_limits_;
  CommandList::Arguments shared_;
};

}  // namespace clsplice::detail
