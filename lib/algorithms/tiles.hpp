// The host's side of what the GPU kernels of scan, select and sort share.
#pragma once

#include <cstddef>
#include <vector>

#include "algorithms/tuning.hpp"
#include "runtime/binding.hpp"

namespace clsplice::detail {

/// For an algorithm that scans no values of the user's: makes `cls_value` a count of that type.
void add_counting(Recipe& recipe, const DType& count_type);

/// The functions of a work-group, in PTX where that may be used.
void add_group_code(Recipe& recipe, const Target& target, const Shape& shape);
/// The same, with prefetching and the stage that `zeroed_words` launches.
void add_single_pass_code(Recipe& recipe, const Target& target, const Shape& shape);

/// Scratch memory of that many `ulong`s. Launches, so all other memory must be allocated.
cl_mem zeroed_words(Submission& submission, const Program& program, std::size_t count);
/// The states of `gpu/look_back.cl`, by `zeroed_words`; null for a single tile.
cl_mem prepare_look_back(Submission& submission, const Program& program, std::size_t tiles, const DType& dtype);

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
