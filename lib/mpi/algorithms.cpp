// Map, reduce, scan and the fills: those that send only a few values for each rank.
#include "clsplice/mpi/algorithms.hpp"

#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/random/choice_table.hpp"
#include "algorithms/random/fill.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "algorithms/scan/part.hpp"
#include "core/check.hpp"
#include "core/text.hpp"
#include "mpi/inner.hpp"
#include "mpi/ranks.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {
namespace detail {
namespace {

/// Of one piece for each rank, those of the ranks before `end` whose parts are not empty.
std::string of_nonempty(std::string_view pieces, const Parts& parts, std::size_t end) {
  const std::size_t size = pieces.size() / parts.sizes.size();
  std::string kept;
  for (std::size_t rank = 0; rank < end; ++rank) {
    if (parts.sizes[rank] > 0) kept += pieces.substr(rank * size, size);
  }
  return kept;
}

template <class Algorithm, class Settings>
Offer offer_of(const Algorithm& local, const Settings& call, std::span<const Argument> args) {
  if (call.range && (call.range->start != 0 || call.range->step != 1) && local.code().global_names.contains("global_i"))
    refuse("with global_i, a range must start at 0 and have the step 1; pass views of the arrays instead");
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
  const Parts parts = ranks.meet([&] { return offer_of(local, call, args); });
  const Placement placement = parts.placement_of(ranks.own());
  const std::string values = ranks.gather(local.code().dtype.size(), [&] {
    ReductionCall own = call;
    if (call.out) own.out = empty(call.out.queue(), call.out.dtype(), 1, call.allocator);
    return read_bytes(local.enqueue(own, args, placement).value);
  });
  return ranks.agreed([&] {
    const std::string nonempty = of_nonempty(values, parts, ranks.count());
    return local.fold(call, args, placement, nonempty.empty() ? values.substr(0, local.code().dtype.size()) : nonempty);
  });
}

cl::Event mpi::scan(MPI_Comm comm, const GenericScanKernel& kernel, const ScanCall& call,
                    std::span<const Argument> args) {
  const Ranks ranks(comm, "mpi::scan");
  const Scan& local = Inner::of(kernel);
  std::optional<ScanPart> part;
  const Parts parts = ranks.meet([&] {
    std::string fetches;
    for (const auto& [name, array, offset] : local.spec().input_fetch_exprs)
      fetches += pack_texts({name, array, std::to_string(offset)});
    part.emplace(local, call, args);
    if (local.mode() == Scan::Mode::parallel) local.kernels().state().record("mpi_scan", local.spec());
    return Offer{terms_of(local.code(), fetches), part->size()};
  });
  const Placement placement = parts.placement_of(ranks.own());
  const bool is_empty = part->size() == 0;

  std::string halo(part->halo_bytes(), '\0');
  if (!halo.empty()) {
    halo += of_nonempty(ranks.gather(halo.size(), [&] { return is_empty ? "" : part->halo(); }), parts, ranks.own());
    halo.erase(0, halo.size() - part->halo_bytes());
  }

  const bool skips_total = placement.first + part->size() == *placement.total && !part->needs_own_total();
  const std::string totals = ranks.gather(part->total_bytes(), [&] {
    if (!is_empty) part->place(placement, halo);
    return is_empty || skips_total ? "" : part->total();
  });

  return ranks.agreed([&] {
    const std::string before = of_nonempty(totals, parts, ranks.own());
    const std::size_t end = local.uses_last_item() ? ranks.count() : ranks.own() + (skips_total ? 0 : 1);
    return is_empty ? part->finish_empty()
                    : part->finish(of_nonempty(totals, parts, end), before.size() / part->total_bytes());
  });
}

cl::Event mpi::scan(MPI_Comm comm, const ArrayScanKernel& kernel, const Array& input, const Array& output,
                    const Call& call) {
  return scan(comm, Inner::scan_of(kernel),
              {.queue = call.queue, .wait_for = call.wait_for, .allocator = call.allocator}, input, output);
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
