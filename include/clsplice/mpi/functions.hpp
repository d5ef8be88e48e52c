// The functions that need no kernel object, over an array whose parts lie on the ranks. Each takes the communicator,
// and then what the function of one process does; but no segments, no axis and no counted view.
#pragma once

#include <mpi.h>

#include <concepts>
#include <functional>

#include "clsplice/clsplice.hpp"

namespace clsplice::detail {

/// Becomes a `Size` only within the call, so that a negative one is an error on all ranks.
struct UncheckedSize {
  template <std::convertible_to<Size> T>
  UncheckedSize(T size) : checked([size]() -> Size { return size; }) {}

  std::function<Size()> checked;
};

}  // namespace clsplice::detail

namespace clsplice::mpi {

// Every rank gets the result for the whole. With `exact`, that has the bits of one process, however the whole is cut.
Reduced sum(MPI_Comm comm, const Array& x, const ShortcutCall& call = {});
Reduced dot(MPI_Comm comm, const Array& x, const Array& y, const ShortcutCall& call = {});
Reduced minimum(MPI_Comm comm, const Array& x, const ShortcutCall& call = {});
Reduced maximum(MPI_Comm comm, const Array& x, const ShortcutCall& call = {});
/// The index counts from the start of rank 0's part.
Extreme argmin(MPI_Comm comm, const Array& x, const ExtremeCall& call = {});
Extreme argmax(MPI_Comm comm, const Array& x, const ExtremeCall& call = {});
/// With `accumulate`, each rank adds the result to what its own `out` holds.
Binned bincount(MPI_Comm comm, const Array& ids, const detail::UncheckedSize& bins, const BinningCall& call = {});
Binned histogram(MPI_Comm comm, const Array& x, const detail::UncheckedSize& bins, long double low, long double high,
                 const BinningCall& call = {});
/// Every rank has all the edges.
Binned histogram(MPI_Comm comm, const Array& x, const Array& edges, const BinningCall& call = {});

// Every rank gets a part of the result.
Scanned cumsum(MPI_Comm comm, const Array& x, const ShortcutCall& call = {});
/// `size` is that of this rank's part, which goes on from those of the lower ranks.
Array arange(MPI_Comm comm, const cl::CommandQueue& queue, const DType& dtype, const detail::UncheckedSize& size,
             const Allocator& allocator = {});
template <Element T>
Array arange(MPI_Comm comm, const cl::CommandQueue& queue, const detail::UncheckedSize& size,
             const Allocator& allocator = {}) {
  return arange(comm, queue, dtype_of<T>(), size, allocator);
}
/// Stable. The parts of the result differ in size by at most one, and the larger come first.
Sorted sort(MPI_Comm comm, const Array& keys, const SortCall& call = {});
/// A run goes on from one rank to the next, and its result lies on the rank where it starts. The results are ordinary
/// arrays, not counted views. The snippets may not use `i`, `N` or `ary`.
ReducedByKey reduce_by_key(MPI_Comm comm, const Array& keys, const Array& values, const Snippet& reduce_expr,
                           const Snippet& neutral, const ReduceByKeyCall& call = {});

}  // namespace clsplice::mpi
