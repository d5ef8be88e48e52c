// Each rank bins its part, and an allreduce adds the bins.
#include <CL/cl_half.h>

#include <bit>

#include "algorithms/distributed/distributed.hpp"
#include "algorithms/histogram/histogram.hpp"
#include "clsplice/mpi/algorithms.hpp"
#include "clsplice/mpi/functions.hpp"
#include "core/text.hpp"
#include "mpi/inner.hpp"
#include "mpi/ranks.hpp"
#include "mpi/terms.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {
namespace detail {
namespace {

struct HalfLane {
  HalfLane() = default;
  explicit HalfLane(double value) : bits(cl_half_from_double(value, CL_HALF_RTE)) {}
  operator double() const { return cl_half_to_float(bits); }

  cl_half bits = 0;
};

/// `own` has this rank's bins, and gets the result unless there is an `out`. The lanes travel as `Sum`s.
template <class Lane, class Sum>
Binned add_lanes(const Ranks& ranks, MPI_Datatype type_of_sums, const Array& own, const Array& out, bool accumulates) {
  std::vector<Lane> lanes;
  std::vector<Sum> sums;
  ranks.agree([&] {
    lanes.resize(own.size_bytes() / sizeof(Lane));
    read_into(lanes.data(), own);
    sums.assign(lanes.begin(), lanes.end());
    if (accumulates) read_into(lanes.data(), out);
  });
  CLSPLICE_MPI(MPI_Allreduce, MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), type_of_sums, MPI_SUM,
               ranks.comm());
  return ranks.agreed([&] {
    for (std::size_t at = 0; at < sums.size(); ++at)
      lanes[at] = static_cast<Lane>(accumulates ? sums[at] + lanes[at] : sums[at]);
    const Array& result = out ? out : own;
    write_all(result, lanes.data());
    CommandList commands(own, no_settings());
    commands.use(result, Access::read);
    return Binned{result, commands.submit()};
  });
}

/// Floats are added as doubles, and rounded once. Narrow integers are widened, since MPI does not promise that they
/// wrap.
Binned add_bins(const Ranks& ranks, const Array& own, const Array& out, bool accumulates) {
  const DType& dtype = own.dtype();
  const std::size_t lane = dtype.size() / (dtype.kind() == Kind::complex ? 2 : std::bit_ceil(dtype.lanes()));
  if (may_round(dtype)) {
    const auto add = lane == 2   ? add_lanes<HalfLane, double>
                     : lane == 4 ? add_lanes<float, double>
                                 : add_lanes<double, double>;
    return add(ranks, MPI_DOUBLE, own, out, accumulates);
  }
  if (lane == sizeof(cl_ulong)) return add_lanes<cl_ulong, cl_ulong>(ranks, MPI_UINT64_T, own, out, accumulates);
  const auto add = lane == 1   ? add_lanes<cl_uchar, cl_uint>
                   : lane == 2 ? add_lanes<cl_ushort, cl_uint>
                               : add_lanes<cl_uint, cl_uint>;
  return add(ranks, MPI_UINT32_T, own, out, accumulates);
}

/// `describe_bins` gives their terms, and `bin` is the function of one process.
Binned binning_across(MPI_Comm comm, const char* kind, const Array& x, const BinningCall& call,
                      const std::function<std::string()>& describe_bins,
                      const std::function<Binned(const BinningCall&)>& bin) {
  const Ranks ranks(comm, fmt::format("mpi::{}", kind));
  Array own;
  const Parts parts = ranks.meet([&] {
    const std::size_t size = checked_part(x, "x");
    if (call.weights) checked_part(call.weights, "weights");
    if (call.accumulate && !call.out) refuse("{}: accumulate needs an out to add to", kind);
    const std::string bins = describe_bins();
    BinningCall alone = call;
    alone.out = {};
    alone.accumulate = false;
    own = bin(alone).value;
    require_fit_out(kind, call.out, own.dtype(), own.size(), x);
    return Offer{fmt::format("{} in {}, with {} as {}", x.dtype().name(), bins,
                             call.weights ? "weights of " + call.weights.dtype().name() : "counts", own.dtype().name()),
                 size};
  });
  if (parts.total() > UINT32_MAX) {
    ranks.agree([&] {
      if (!call.weights && call.dtype.kind() == Kind::none)
        refuse("{}: {} elements are too many for counts of uint; give the dtype ulong", kind, parts.total());
    });
  }
  return add_bins(ranks, own, call.out, call.accumulate);
}

}  // namespace
}  // namespace detail

using namespace detail;

Binned mpi::bincount(MPI_Comm comm, const Array& ids, const UncheckedSize& bins, const BinningCall& call) {
  return binning_across(
      comm, "bincount", ids, call, [&] { return fmt::format("{} bins", std::size_t{bins.checked()}); },
      [&](const BinningCall& alone) { return clsplice::bincount(ids, bins.checked(), alone); });
}

Binned mpi::histogram(MPI_Comm comm, const Array& x, const UncheckedSize& bins, long double low, long double high,
                      const BinningCall& call) {
  // Adding 0 makes -0 agree with it.
  return binning_across(
      comm, "histogram", x, call,
      [&] { return fmt::format("{} bins from {} to {}", std::size_t{bins.checked()}, low + 0, high + 0); },
      [&](const BinningCall& alone) { return clsplice::histogram(x, bins.checked(), low, high, alone); });
}

Binned mpi::histogram(MPI_Comm comm, const Array& x, const Array& edges, const BinningCall& call) {
  const auto describe_edges = [&] {
    const std::size_t count = checked_part(edges, "edges");
    return fmt::format("bins with {} edges of {} (digest {:.8})", count, edges.dtype().name(),
                       digest(read_bytes(edges, {.wait_for = call.wait_for})));
  };
  return binning_across(comm, "histogram", x, call, describe_edges,
                        [&](const BinningCall& alone) { return clsplice::histogram(x, edges, alone); });
}

Binned mpi::histogram(MPI_Comm comm, const HistogramKernel& kernel, const HistogramCall& call,
                      std::span<const Argument> args) {
  const Ranks ranks(comm, "mpi::histogram");
  const Histogram& local = Inner::of(kernel);
  const Parts parts = ranks.meet([&] {
    require_plain_range(local.code(), call.range);
    const std::size_t size = local.checked_count(call, args);
    const std::size_t bins = call.out ? checked_part(call.out, "out") : std::size_t{call.bins};
    return Offer{fmt::format("{}, in {} bins", terms_of(local.code()), bins), size};
  });
  const Array own = ranks.agreed([&] {
    HistogramCall alone = call;
    if (call.out) alone.out = empty(call.out.queue(), call.out.dtype(), call.out.size(), call.allocator);
    alone.accumulate = false;
    return local.enqueue(alone, args, parts.placement_of(ranks.own())).value;
  });
  return add_bins(ranks, own, call.out, call.accumulate);
}

}  // namespace clsplice
