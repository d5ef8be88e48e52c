// Puts an array into the order that a sort of indices found.
#pragma once

#include <cstddef>
#include <string>

#include "runtime/launch/submission.hpp"
#include "runtime/programs/kernel_set.hpp"

namespace clsplice::detail {

class Gather {
 public:
  Gather(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices, std::size_t element_size,
         DType source_type);

  /// `to[i] = from[sources[i]]`, for all of `from`.
  void launch(Submission& submission, const Queue& queue, const ArrayView& from, cl_mem sources, cl_mem to) const;

 private:
  const FittedProgram& program(const Target& wanted) const;

  KernelSet kernels_;
  std::size_t element_size_;
  DType source_type_;
};

}  // namespace clsplice::detail
