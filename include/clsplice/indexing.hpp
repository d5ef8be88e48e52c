// Reading and writing elements by index. Elements are of any type, indices of any integer type, and `x` counts as flat.
// An index below 0 or at or past the length of `x` touches no memory. Neither function waits for the device.
#pragma once

#include "clsplice/array.hpp"

namespace clsplice {

/// `x[indices[i]]`, or zero bytes where the index is out of range. Shaped, or counted, like `indices`.
Array take(const Array& x, const Array& indices, const Call& call = {});

struct PutCall {
  cl::CommandQueue queue{};
  WaitList wait_for{};
  Allocator allocator{};
  /// A promise that makes the call faster. If an index does repeat, its element gets unspecified bytes.
  bool indices_unique = false;
};

/// `x[indices[i]] = values[i]`, as if in order of `i`, so the last of equal indices wins. Skips those out of range.
/// `indices` and `values` may overlap `x`, and count as they were before the call.
cl::Event put(const Array& x, const Array& indices, const Array& values, const PutCall& call = {});

}  // namespace clsplice
