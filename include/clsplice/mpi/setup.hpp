// A device for each rank, and kernels that only one rank compiles.
#pragma once

#include <mpi.h>

#include <any>
#include <functional>
#include <optional>
#include <string_view>

#include "clsplice/clsplice.hpp"

namespace clsplice {
namespace detail {

/// A kernel class's spec, and its kind in manifests.
template <class Kernel>
struct KindOf;

#define CLSPLICE_KIND(Kernel, Its, kind)           \
  template <>                                      \
  struct KindOf<Kernel> {                          \
    using Spec = Its;                              \
    static constexpr std::string_view name = kind; \
  }
CLSPLICE_KIND(ElementwiseKernel, ElementwiseSpec, "elementwise");
CLSPLICE_KIND(ReductionKernel, ReductionSpec, "reduction");
CLSPLICE_KIND(GenericScanKernel, ScanSpec, "scan");
CLSPLICE_KIND(GenericDebugScanKernel, ScanSpec, "debug_scan");
CLSPLICE_KIND(InclusiveScanKernel, ArrayScanSpec, "inclusive_scan");
CLSPLICE_KIND(ExclusiveScanKernel, ArrayScanSpec, "exclusive_scan");
CLSPLICE_KIND(RadixSort, RadixSortSpec, "radix_sort");
CLSPLICE_KIND(ListOfListsBuilder, ListBuilderSpec, "list_builder");
CLSPLICE_KIND(BatchedTopK, BatchedTopKSpec, "top_k");
CLSPLICE_KIND(HistogramKernel, HistogramSpec, "histogram_kernel");
#undef CLSPLICE_KIND

void build_once(MPI_Comm comm, const cl::Context& context, std::string_view kind, std::any spec,
                const std::function<void()>& construct);

}  // namespace detail

namespace mpi {

/// The ranks of a node take turns over `find_devices(selector)`. An empty selector means CLSPLICE_DEVICE.
cl::Device device_for_rank(MPI_Comm comm, std::string_view selector = {});
/// Makes that the default device, and returns `default_queue()`.
cl::CommandQueue queue_for_rank(MPI_Comm comm, std::string_view selector = {});

/// One rank for each kind of device compiles all that calls of the kernel can need, and the others get its binaries.
template <class Kernel>
Kernel build(MPI_Comm comm, const cl::Context& context, const typename detail::KindOf<Kernel>::Spec& spec) {
  std::optional<Kernel> kernel;
  detail::build_once(comm, context, detail::KindOf<Kernel>::name, spec, [&] { kernel.emplace(context, spec); });
  return std::move(*kernel);
}

/// The same for a whole manifest. The binaries stay in the context's state, which the result keeps alive.
Runtime warm(MPI_Comm comm, const cl::Context& context, const Manifest& manifest);
/// Only the ranks that compile read the file.
Runtime warm(MPI_Comm comm, const cl::Context& context, const std::filesystem::path& manifest);

}  // namespace mpi
}  // namespace clsplice
