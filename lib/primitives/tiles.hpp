// The host's side of what the GPU kernels of reduce, scan, select and sort share.
#pragma once

#include <cstddef>
#include <vector>

#include "primitives/tuning.hpp"
#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

/// For an algorithm that scans no values of the user's: makes `cls_value` a count of that type.
void add_counting(Recipe& recipe, const DType& count_type);

/// The functions of a work-group, in PTX where that may be used.
void add_group_code(Recipe& recipe, const Target& target, const Policy& shape);
/// Reading and writing beside other groups, prefetching, and the stage that `clear_words` launches.
void add_single_pass_code(Recipe& recipe, const Target& target, const Policy& shape);
/// Both, and `gpu/look_back.cl`.
void add_look_back_code(Recipe& recipe, const Target& target, const Policy& shape);

/// Launches, so all memory must be allocated.
void clear_words(Submission& submission, const FittedProgram& program, cl_mem words, std::size_t count);
/// The `ulong`s of `gpu/slate.cl` for that many values.
std::size_t slate_words(std::size_t states, const DType& dtype);
/// May launch, as `clear_words` does. Null for a single state, which no other group would read.
Slate prepare_slate(Submission& submission, const FittedProgram& program, std::size_t states, const DType& dtype);

/// The arrays that snippets read from front to back, and so are worth prefetching.
class Streams {
 public:
  Streams(const UserCode& code, const Effects& reading);

  void add_to(Recipe& recipe) const;
  /// 0 if an array is too short to be prefetched.
  std::size_t bytes_per_index(const Binding& binding, std::size_t size) const;

 private:
  std::vector<std::size_t> parameters_;
};

}  // namespace clsplice::detail
