// The arrays that snippets read from front to back, which `block/prefetch.cl` fetches ahead.
#pragma once

#include "runtime/launch/binding.hpp"

namespace clsplice::detail {

class Streams {
 public:
  Streams(const UserCode& code, const Effects& reading);

  void add_to(Recipe& recipe) const;
  /// How far ahead a tile prefetches; 0 if an array is too short for that.
  std::size_t tiles_ahead(const Launcher& launch, const Binding& binding) const;

 private:
  std::vector<std::size_t> parameters_;
};

}  // namespace clsplice::detail
