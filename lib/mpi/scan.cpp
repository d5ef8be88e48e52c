// Each rank finds its part's total, all ranks get those, and each goes on from the ones before its own.
#include "algorithms/distributed/distributed.hpp"
#include "algorithms/distributed/shortcut_part.hpp"
#include "algorithms/exact/exact_sum.hpp"
#include "algorithms/scan/part.hpp"
#include "clsplice/mpi/algorithms.hpp"
#include "clsplice/mpi/functions.hpp"
#include "mpi/inner.hpp"
#include "mpi/ranks.hpp"
#include "mpi/terms.hpp"

namespace clsplice {
namespace detail {
namespace {

cl::Event scan_across(const Ranks& ranks, const Parts& parts, const Scan& local, ScanPart& part) {
  const Placement placement = parts.placement_of(ranks.own());
  const bool is_empty = part.size() == 0;

  std::string halo(part.halo_bytes(), '\0');
  if (!halo.empty()) {
    halo += parts.of_nonempty(ranks.gather(halo.size(), [&] { return is_empty ? "" : part.halo(); }), ranks.own());
    halo.erase(0, halo.size() - part.halo_bytes());
  }

  const bool skips_total = placement.first + part.size() == *placement.total && !part.needs_own_total();
  const std::string totals = ranks.gather(part.total_bytes(), [&] {
    if (is_empty) return std::string();
    part.place(placement, halo);
    return part.begin(/*gives_total=*/!skips_total);
  });

  return ranks.agreed([&] {
    const std::string before = parts.of_nonempty(totals, ranks.own());
    const std::size_t end = local.uses_last_item() ? ranks.count() : ranks.own() + (skips_total ? 0 : 1);
    return is_empty ? part.finish_empty()
                    : part.finish(parts.of_nonempty(totals, end), before.size() / part.total_bytes());
  });
}

}  // namespace
}  // namespace detail

using namespace detail;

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
    return Offer{terms_of(local.code(), fetches) + terms_of_operator(local.code(), "scan_expr", args, call.wait_for),
                 part->size()};
  });
  return scan_across(ranks, parts, local, *part);
}

cl::Event mpi::scan(MPI_Comm comm, const ArrayScanKernel& kernel, const Array& input, const Array& output,
                    const Call& call) {
  return scan(comm, Inner::scan_of(kernel),
              {.queue = call.queue, .wait_for = call.wait_for, .allocator = call.allocator}, input, output);
}

Scanned mpi::cumsum(MPI_Comm comm, const Array& x, const ShortcutCall& call) {
  const Ranks ranks(comm, "mpi::cumsum");
  const ScanCall scan_call{.queue = call.queue, .wait_for = call.wait_for, .allocator = call.allocator};
  std::shared_ptr<const Scan> local;
  Array out;
  std::vector<Argument> args;
  std::optional<ScanPart> part;
  const Parts parts = ranks.meet([&] {
    const std::size_t size = checked_part("cumsum", x, "x", call);
    if (is_summed_exactly(call, x, {})) refuse("cumsum: exact is only for sum and dot");
    const ShortcutTypes types{x.dtype(), {}, call.dtype};
    CommandList commands(x, call);
    local = shortcut<Scan>(commands, "mpi_cumsum", cumsum_spec, types);
    const DType& dtype = shortcut_result(types, local->code());
    require_fit_out("cumsum", call.out, dtype, std::nullopt, x);
    out = call.out ? call.out : commands.allocate(dtype, size);
    args = {as_stored(x), as_stored(out)};
    part.emplace(*local, scan_call, args);
    return Offer{fmt::format("{} as {}", x.dtype().name(), dtype.name()), size};
  });
  return {out, scan_across(ranks, parts, *local, *part)};
}

}  // namespace clsplice
