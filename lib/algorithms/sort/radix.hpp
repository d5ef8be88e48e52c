// The radix passes: a stable sort of an array of keys, each with at most one payload. They see no snippet.
#pragma once

#include <cstddef>
#include <string>

#include "primitives/key_format.hpp"
#include "primitives/tuning.hpp"
#include "runtime/launch/submission.hpp"
#include "runtime/programs/kernel_set.hpp"

namespace clsplice::detail {

struct RadixForm {
  KeyFormat key;
  std::size_t payload_size;  ///< 0 for none.
  DType count_type;
  std::size_t most_digit_bits;  ///< 0 for no limit.
  bool sequential;
};

struct RadixJob {
  std::size_t size;
  std::size_t key_bits;
  bool descending;
  const ArrayView* keys;
  bool may_overwrite_keys;              ///< If so, they start at their buffer's start, and `sorted_keys` is null.
  const ArrayView* payloads = nullptr;  ///< Null for the indices.
  cl_mem sorted_keys = nullptr;         ///< Null if they are not wanted.
  cl_mem sorted_payloads = nullptr;
  cl_mem idle_memory = nullptr;  ///< If not null, room for the payloads' spare.
};

class Radix {
 public:
  Radix(ContextState& state, const std::string& name, const std::vector<cl::Device>& devices, RadixForm form);

  /// Allocates before it launches. There is at least one key.
  void launch(Submission& submission, const Queue& queue, const RadixJob& job) const;

 private:
  Policy shape(const Target& target) const;
  const FittedProgram& program(const Target& wanted) const;
  RawArguments parameters(Submission& submission, const RadixJob& job, bool needs_spares) const;

  RadixForm form_;
  KernelSet kernels_;
};

}  // namespace clsplice::detail
