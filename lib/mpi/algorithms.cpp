// Map, reduce and the fills: those that send only a few values for each rank.
#include "clsplice/mpi/algorithms.hpp"

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/random/choice_table.hpp"
#include "algorithms/random/fill.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "core/check.hpp"
#include "core/text.hpp"
#include "mpi/inner.hpp"
#include "mpi/ranks.hpp"
#include "mpi/terms.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {
namespace detail {
namespace {

template <class Algorithm, class Settings>
Offer offer_of(const Algorithm& local, const Settings& call, std::span<const Argument> args) {
  require_plain_range(local.code(), call.range);
  return {terms_of(local.code()), local.checked_count(call, args)};
}

cl::Event fill_across(MPI_Comm comm, const Array& array, Rng& rng, FillRequest request, const Call& call,
                      const std::function<std::uint64_t()>& range = {}) {
  const Ranks ranks(comm, fmt::format("mpi::{}", to_string(request.distribution)));
  const Parts parts = ranks.meet([&] {
    if (range) request.range = range();
    prepare_fill(array, request, call);
    const std::string table =
        request.table != nullptr ? ", table " + digest(Inner::of(*request.table).bytes()).substr(0, 8) : "";
    return Offer{fmt::format("{} from {}, range {}{}", array.dtype().name(), rng.save(), request.range, table),
                 array.size()};
  });
  Rng moved = rng;
  cl::Event event =
      ranks.agreed([&] { return run_fill(array, moved, request, call, parts.placement_of(ranks.own())); });
  rng = moved;
  return event;
}

}  // namespace
}  // namespace detail

using namespace detail;

cl::Event mpi::map(MPI_Comm comm, const ElementwiseKernel& kernel, const ElementwiseCall& call,
                   std::span<const Argument> args) {
  const Ranks ranks(comm, "mpi::map");
  const Elementwise& local = Inner::of(kernel);
  const Parts parts = ranks.meet([&] { return offer_of(local, call, args); });
  return ranks.agreed([&] { return local.enqueue(call, args, parts.placement_of(ranks.own())); });
}

Reduced mpi::reduce(MPI_Comm comm, const ReductionKernel& kernel, const ReductionCall& call,
                    std::span<const Argument> args) {
  const Ranks ranks(comm, "mpi::reduce");
  const Reduction& local = Inner::of(kernel);
  const Parts parts = ranks.meet([&] {
    Offer offer = offer_of(local, call, args);
    offer.terms += terms_of_operator(local.code(), "reduce_expr", args, call.wait_for);
    if (call.out) view_of(call.out).require_available();
    return offer;
  });
  const Placement placement = parts.placement_of(ranks.own());
  const std::string values = ranks.gather(local.code().dtype.size(), [&] {
    ReductionCall own = call;
    if (call.out) own.out = empty(call.out.queue(), call.out.dtype(), 1, call.allocator);
    return read_bytes(local.enqueue(own, args, placement).value);
  });
  return ranks.agreed([&] { return local.fold(call, args, placement, parts.operands_among(values)); });
}

cl::Event mpi::fill(MPI_Comm comm, const Array& array, RngRef rng, const Call& call) {
  return fill_across(comm, array, rng.rng, {Distribution::uniform}, call);
}

cl::Event mpi::fill_f16_bits(MPI_Comm comm, const Array& array, RngRef rng, const Call& call) {
  return fill_across(comm, array, rng.rng, {Distribution::f16_bits}, call);
}

cl::Event detail::fill_below_across(MPI_Comm comm, const Array& array, Rng& rng,
                                    const std::function<std::uint64_t()>& range, const Call& call) {
  return fill_across(comm, array, rng, {Distribution::below}, call, range);
}

cl::Event mpi::fill_normal(MPI_Comm comm, const Array& array, RngRef rng, const Call& call) {
  return fill_across(comm, array, rng.rng, {Distribution::normal}, call);
}

cl::Event mpi::fill_exponential(MPI_Comm comm, const Array& array, RngRef rng, const Call& call) {
  return fill_across(comm, array, rng.rng, {Distribution::exponential}, call);
}

cl::Event mpi::fill_choice(MPI_Comm comm, const Array& array, RngRef rng, const ChoiceTable& table, const Call& call) {
  return fill_across(comm, array, rng.rng, {Distribution::choice, table.size(), &table}, call);
}

}  // namespace clsplice
