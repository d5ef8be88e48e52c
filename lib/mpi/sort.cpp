// Sorts each part, finds where the sorted parts must be cut, sends each stretch to its rank, and joins the stretches.
// They arrive in the order of the ranks, so the whole is stable.
#include <algorithm>

#include "algorithms/distributed/column_sort.hpp"
#include "clsplice/mpi/algorithms.hpp"
#include "clsplice/mpi/functions.hpp"
#include "mpi/exchange.hpp"
#include "mpi/inner.hpp"
#include "mpi/terms.hpp"
#include "primitives/index_type.hpp"

namespace clsplice {
namespace detail {
namespace {

Counts summed(const Ranks& ranks, Counts counts) {
  CLSPLICE_MPI(MPI_Allreduce, MPI_IN_PLACE, counts.data(), static_cast<int>(counts.size()), MPI_UINT64_T, MPI_SUM,
               ranks.comm());
  return counts;
}

/// Where this rank's keys for each rank begin, then their end. Each splitter is found exactly, a digit at a time, by
/// counting the keys before its candidates. The keys that equal it are dealt out in the order of the ranks.
Counts find_cuts(const Ranks& ranks, const ColumnSort& local, const RadixSortCall& call, const Array& keys,
                 std::uint64_t total) {
  // Each digit costs a wait for the device, and a search for each of its values and each rank.
  const std::size_t digit_bits = ranks.count() <= 16 ? 8 : 4;
  const auto count = [&](Counts probes, bool is_inclusive) {
    ranks.agree([&] { local.count(call, keys, probes, is_inclusive); });
    return probes;
  };
  Counts splitters(ranks.count());
  for (std::size_t shift = local.key_bits(call); shift > 0;) {
    const std::size_t digits = std::size_t{1} << std::min(shift, digit_bits);
    shift -= std::min(shift, digit_bits);
    Counts candidates(splitters.size() * digits);
    for (std::size_t at = 0; at < candidates.size(); ++at)
      candidates[at] = splitters[at / digits] | at % digits << shift;
    const Counts before = summed(ranks, count(candidates, /*is_inclusive=*/false));
    for (std::size_t at = 0; at < candidates.size(); ++at) {
      if (before[at] <= share_begin(total, at / digits, ranks.count())) splitters[at / digits] = candidates[at];
    }
  }

  Counts cuts = count(splitters, /*is_inclusive=*/false);
  Counts equal = count(splitters, /*is_inclusive=*/true);
  std::ranges::transform(equal, cuts, equal.begin(), std::minus<>());
  const Counts before = summed(ranks, cuts);
  Counts equal_up_to_own(equal.size());
  CLSPLICE_MPI(MPI_Scan, equal.data(), equal_up_to_own.data(), static_cast<int>(equal.size()), MPI_UINT64_T, MPI_SUM,
               ranks.comm());
  for (std::size_t rank = 0; rank < cuts.size(); ++rank) {
    const std::uint64_t wanted = share_begin(total, rank, ranks.count()) - before[rank];
    const std::uint64_t on_lower_ranks = equal_up_to_own[rank] - equal[rank];
    cuts[rank] += std::clamp(wanted, on_lower_ranks, equal_up_to_own[rank]) - on_lower_ranks;
  }
  cuts.push_back(keys.size());
  return cuts;
}

/// Returns the columns.
SortedArrays sort_across(const Ranks& ranks, const Parts& parts, const ColumnSort& local, const RadixSortCall& call,
                         std::span<const Argument> args) {
  SortedArrays columns = ranks.agreed([&] { return local.sort_own(call, args, parts.placement_of(ranks.own())); });
  if (ranks.count() == 1 || parts.total() == 0) return columns;
  const Exchange exchange(ranks, find_cuts(ranks, local, call, columns.sorted.front(), parts.total()));
  for (Array& column : columns.sorted) column = exchange.run(column, call.allocator);
  return ranks.agreed([&] { return local.join(call, std::move(columns.sorted), exchange.received()); });
}

std::string terms_of_order(bool descending, std::size_t key_bits) {
  return fmt::format("{} by {} bits", descending ? "descending" : "ascending", key_bits);
}

}  // namespace
}  // namespace detail

using namespace detail;

SortedArrays mpi::sort(MPI_Comm comm, const RadixSort& kernel, const RadixSortCall& call,
                       std::span<const Argument> args) {
  const Ranks ranks(comm, "mpi::sort");
  const Sort& users = Inner::of(kernel);
  std::optional<Binding> binding;
  std::shared_ptr<const ColumnSort> local;
  const Parts parts = ranks.meet([&] {
    const std::size_t size = users.checked_indices(binding.emplace(users.kernels(), args)).count;
    users.kernels().target_for(*users.kernels().queue_for(call.queue, args));
    binding->require_fit_for_ranks();
    require_undivided(call, users.kernels().code().name, "a call across ranks");
    local = ColumnSort::of(users);
    users.kernels().state().record("mpi_sort", users.spec());
    return Offer{fmt::format("{}, {}", terms_of(users.kernels().code(), pack_texts(users.spec().sort_arg_names)),
                             terms_of_order(users.spec().descending, users.checked_key_bits(call))),
                 size};
  });
  const SortedArrays columns = sort_across(ranks, parts, *local, call, args);
  return {local->results_of(columns.sorted, *binding), columns.event};
}

Sorted mpi::sort(MPI_Comm comm, const Array& keys, const SortCall& call) {
  const Ranks ranks(comm, "mpi::sort");
  const Parts parts = ranks.meet([&] {
    const std::size_t size = checked_part("sort", keys, "keys", call);
    const std::size_t key_bits = call.key_bits.value_or(8 * keys.dtype().size());
    return Offer{fmt::format("{}, {}", keys.dtype().name(), terms_of_order(call.descending, key_bits)), size};
  });
  std::shared_ptr<const Sort> of_keys;
  const std::shared_ptr<const ColumnSort> local = ranks.agreed([&] {
    const CommandList commands(keys, call);
    // No part of the result is longer than the longest of the input.
    const DType& index_dtype = index_type_for(std::ranges::max(parts.sizes));
    of_keys =
        commands.state().shared<Sort>(commands.queue()->device, std::tuple(keys.dtype(), index_dtype, call.descending),
                                      [&] { return sort_spec(keys.dtype(), index_dtype, call.descending); });
    commands.state().record("mpi_array_sort", SortTypes{keys.dtype()});
    return ColumnSort::of(*of_keys);
  });
  const SortedArrays columns = sort_across(
      ranks, parts, *local,
      {.queue = call.queue, .wait_for = call.wait_for, .allocator = call.allocator, .key_bits = call.key_bits},
      arguments(keys));
  return {columns.sorted.front(), columns.event};
}

}  // namespace clsplice
