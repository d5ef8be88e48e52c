// Algorithms over an array whose parts lie on the ranks. `i` and `N` stay local; `global_i` and `global_N` count the
// whole. Each takes the kernel's own settings and arguments, and returns what the kernel does.
#pragma once

#include <mpi.h>

#include <array>
#include <functional>
#include <span>

#include "clsplice/clsplice.hpp"

namespace clsplice::detail {
/// The range is converted within the call, so that a negative one is an error on all ranks.
cl::Event fill_below_across(MPI_Comm comm, const Array& array, Rng& rng, const std::function<std::uint64_t()>& range,
                            const Call& call);
}  // namespace clsplice::detail

namespace clsplice::mpi {

cl::Event map(MPI_Comm comm, const ElementwiseKernel& kernel, const ElementwiseCall& call,
              std::span<const Argument> args);

/// Every rank gets the result. The ranks' own are combined in their order.
Reduced reduce(MPI_Comm comm, const ReductionKernel& kernel, const ReductionCall& call, std::span<const Argument> args);

/// Items, segments and fetches at -1 go on from one rank to the next.
cl::Event scan(MPI_Comm comm, const GenericScanKernel& kernel, const ScanCall& call, std::span<const Argument> args);
cl::Event scan(MPI_Comm comm, const ArrayScanKernel& kernel, const Array& input, const Array& output,
               const Call& call = {});
inline cl::Event scan(MPI_Comm comm, const ArrayScanKernel& kernel, const Array& array, const Call& call = {}) {
  return scan(comm, kernel, array, array, call);
}

/// Stable. The parts of the result differ in size by at most one, and the larger come first.
SortedArrays sort(MPI_Comm comm, const RadixSort& kernel, const RadixSortCall& call, std::span<const Argument> args);

/// Each rank has a part of every segment, of `segment_sizes` keys, and gets the whole result. Indices count from the
/// start of rank 0's part. The numbers are host integers, and the results new arrays.
TopKeys top_k(MPI_Comm comm, const BatchedTopK& kernel, const BatchedTopKCall& call, std::span<const Argument> args);
inline TopKeys top_k(MPI_Comm comm, const BatchedTopK& kernel, const Array& keys, const BatchedTopKCall& call) {
  return top_k(comm, kernel, call, std::array<Argument, 1>{keys});
}
/// The ranks share the last axis.
TopKeys top_k(MPI_Comm comm, const Array& keys, const Count& k, const TopKCall& call = {});

/// Every rank gets the sums of all ranks' bins. With `accumulate`, each adds those to what its own `out` holds.
Binned histogram(MPI_Comm comm, const HistogramKernel& kernel, const HistogramCall& call,
                 std::span<const Argument> args);

// The forms with arguments one by one, with settings or without.
#define CLSPLICE_CALL_FORMS(function, Kernel, Settings)                                           \
  template <std::convertible_to<Argument>... Args>                                                \
  auto function(MPI_Comm comm, const Kernel& kernel, const Settings& call, const Args&... args) { \
    const std::array<Argument, sizeof...(Args)> list{Argument(args)...};                          \
    return mpi::function(comm, kernel, call, std::span<const Argument>(list));                    \
  }                                                                                               \
  template <std::convertible_to<Argument>... Args>                                                \
  auto function(MPI_Comm comm, const Kernel& kernel, const Args&... args) {                       \
    return mpi::function(comm, kernel, Settings{}, args...);                                      \
  }                                                                                               \
  static_assert(true)
CLSPLICE_CALL_FORMS(map, ElementwiseKernel, ElementwiseCall);
CLSPLICE_CALL_FORMS(reduce, ReductionKernel, ReductionCall);
CLSPLICE_CALL_FORMS(scan, GenericScanKernel, ScanCall);
CLSPLICE_CALL_FORMS(sort, RadixSort, RadixSortCall);
CLSPLICE_CALL_FORMS(top_k, BatchedTopK, BatchedTopKCall);
CLSPLICE_CALL_FORMS(histogram, HistogramKernel, HistogramCall);
#undef CLSPLICE_CALL_FORMS

/// Each gives what one process's fill of the whole would. All ranks pass the same generator, which moves past the
/// whole.
cl::Event fill(MPI_Comm comm, const Array& array, RngRef rng, const Call& call = {});
cl::Event fill_f16_bits(MPI_Comm comm, const Array& array, RngRef rng, const Call& call = {});
template <std::integral T>
cl::Event fill_below(MPI_Comm comm, const Array& array, RngRef rng, T range, const Call& call = {}) {
  return detail::fill_below_across(
      comm, array, rng.rng, [=] { return Natural<std::uint64_t>(range).value; }, call);
}
cl::Event fill_normal(MPI_Comm comm, const Array& array, RngRef rng, const Call& call = {});
cl::Event fill_exponential(MPI_Comm comm, const Array& array, RngRef rng, const Call& call = {});
cl::Event fill_choice(MPI_Comm comm, const Array& array, RngRef rng, const ChoiceTable& table, const Call& call = {});

}  // namespace clsplice::mpi
