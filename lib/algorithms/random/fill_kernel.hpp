// The program behind a fill, and its launch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "clsplice/rng.hpp"
#include "primitives/tuning.hpp"
#include "runtime/launch/submission.hpp"
#include "runtime/programs/kernel_set.hpp"

namespace clsplice::detail {

/// One of the cases of `random/fill.cl`.
struct FillForm {
  std::string_view name;  ///< Its macro, after CLS_FILLS_.
  std::size_t width;      ///< Of a draw, in bits.
  DType output;
  TandemPart part = TandemPart::exact;
  std::size_t draws_per_unit = 1;
  std::vector<cl::Device> devices{};
};

struct FillJob {
  Rng rng;  ///< At the first draw.
  cl_mem buffer;
  std::size_t offset = 0;  ///< This and the size are in the form's outputs.
  std::size_t size = 0;
  std::size_t lead = 0;  ///< 1 if the output before `offset` gets the second half of the pair before the first draw.
  std::uint64_t range = 0;
  Array table{};
};

class FillKernel {
 public:
  /// For the form's one device.
  FillKernel(ContextState& state, const FillForm& form);

  void launch(Submission& submission, const FillJob& job) const;

 private:
  Policy policy_on(const Target& target) const;
  Recipe make_recipe(const Policy& shape) const;

  FillForm form_;
  KernelSet kernels_;
  const FittedProgram& program_;
  Policy shape_;
};

}  // namespace clsplice::detail
