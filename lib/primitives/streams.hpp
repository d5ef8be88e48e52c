// The arrays that snippets read from front to back, which `block/prefetch.cl` fetches ahead.
#pragma once

#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

class Streams {
 public:
  /// With `are_sure`, only those that a snippet is sure to use at `[i]`, and so reach to `cls_n`.
  Streams(const UserCode& code, const Effects& reading, bool are_sure = false);

  void add_to(Recipe& recipe) const;
  /// How far ahead a tile prefetches; 0 if an array is too short for that.
  std::size_t tiles_ahead(const Launcher& launch, const Binding& binding) const;

 private:
  std::vector<std::size_t> parameters_;
};

}  // namespace clsplice::detail
