// An all-to-all of device arrays, in rounds through pinned memory. While one round is on the network, the next comes
// from the device, and the one before goes to it.
#pragma once

#include "mpi/ranks.hpp"

namespace clsplice::detail {

/// Both its functions are collective.
class Exchange {
 public:
  /// `sent` are where the stretch for each rank begins, then the end.
  Exchange(const Ranks& ranks, Counts sent);

  /// Where the stretch from each rank begins, then the end.
  const Counts& received() const { return received_; }
  /// Returns a new array of the stretches that arrive.
  Array run(const Array& column, const Allocator& allocator) const;

 private:
  const Ranks& ranks_;
  Counts sent_;
  Counts received_;
  std::uint64_t most_moved_ = 0;  // The elements that any rank sends to others, or gets from them.
};

}  // namespace clsplice::detail
