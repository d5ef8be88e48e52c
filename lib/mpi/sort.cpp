// Sorts each part, finds where the sorted parts must be cut, sends each stretch to its rank, and sorts again. The
// stretches arrive in the order of the ranks, so the whole is stable.
#include <algorithm>
#include <numeric>

#include "algorithms/distributed/column_sort.hpp"
#include "algorithms/segments/division.hpp"
#include "clsplice/mpi/algorithms.hpp"
#include "core/types.hpp"
#include "mpi/inner.hpp"
#include "mpi/ranks.hpp"
#include "runtime/memory/pinned_staging.hpp"

namespace clsplice {
namespace detail {
namespace {

using Counts = std::vector<std::uint64_t>;

/// Where share `which` begins when `count` things are dealt into even, consecutive ones.
std::uint64_t share_begin(std::uint64_t count, std::uint64_t which, std::uint64_t shares) {
  return count / shares * which + std::min(count % shares, which);
}

Counts summed(const Ranks& ranks, Counts counts) {
  CLSPLICE_MPI(MPI_Allreduce, MPI_IN_PLACE, counts.data(), static_cast<int>(counts.size()), MPI_UINT64_T, MPI_SUM,
               ranks.comm());
  return counts;
}

/// Where this rank's keys for each rank begin, then their end. Each splitter is found exactly, a digit at a time, by
/// counting the keys before its candidates. The keys that equal it are dealt out in the order of the ranks.
Counts find_cuts(const Ranks& ranks, const ColumnSort& local, const RadixSortCall& call, const Array& keys,
                 std::uint64_t total) {
  constexpr std::size_t digit_bits = 4;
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

/// The stretches of a column, one for each rank, as one of several rounds moves them through host memory.
struct Stretches {
  Stretches(const Ranks& ranks, const Counts& cuts, std::size_t element, std::size_t round, std::size_t rounds) {
    int staged = 0;
    for (std::size_t rank = 0; rank < ranks.count(); ++rank) {
      const std::size_t length = rank == ranks.own() ? 0 : cuts[rank + 1] - cuts[rank];
      const std::size_t begin = share_begin(length, round, rounds);
      on_device.push_back(cuts[rank] + begin);
      sizes.push_back(static_cast<int>((share_begin(length, round + 1, rounds) - begin) * element));
      on_host.push_back(std::exchange(staged, staged + sizes.back()));
    }
  }

  std::size_t bytes() const {
    return static_cast<std::size_t>(on_host.back()) + static_cast<std::size_t>(sizes.back());
  }

  /// From the device for a read, and to it for a write.
  void move(const Array& column, Access access, const Pinned& host) const {
    CommandList commands(column, no_settings());
    for (std::size_t rank = 0; rank < sizes.size(); ++rank) {
      const Array stretch =
          flat_slice(column, on_device[rank], static_cast<std::size_t>(sizes[rank]) / column.dtype().size());
      access == Access::read ? commands.read(stretch, host.data() + on_host[rank])
                             : commands.write(stretch, host.data() + on_host[rank]);
    }
    commands.submit_and_wait();
  }

  std::vector<std::size_t> on_device;
  std::vector<int> on_host, sizes;
};

/// `sent` and `received` are where each rank's stretch begins, then the end.
Array exchange(const Ranks& ranks, const Array& column, const Counts& sent, const Counts& received,
               std::size_t largest_part, const Allocator& allocator) {
  constexpr std::size_t round_bytes = 8 << 20;
  const ArrayView& from = view_of(column);
  ContextState& state = from.storage->state();
  const std::size_t element = from.dtype.size();
  const std::size_t own = ranks.own();
  Array arrived;
  std::shared_ptr<const Pinned> outgoing;
  std::shared_ptr<const Pinned> incoming;
  std::optional<Stretches> unwritten;
  const auto write_arrivals = [&] {
    if (unwritten) unwritten->move(arrived, Access::write, *incoming);
  };

  const std::size_t rounds = ceil_div(largest_part * element, round_bytes);
  for (std::size_t round = 0; round < rounds; ++round) {
    const Stretches out(ranks, sent, element, round, rounds);
    const Stretches in(ranks, received, element, round, rounds);
    ranks.agree([&] {
      if (round == 0) {  // It is the largest.
        arrived = allocate(state, from.queue, from.dtype, received.back(), allocator);
        outgoing = PinnedStaging::of(state, *from.queue)->take(out.bytes());
        incoming = PinnedStaging::of(state, *from.queue)->take(in.bytes());
      }
      write_arrivals();
      out.move(column, Access::read, *outgoing);
    });
    CLSPLICE_MPI(MPI_Alltoallv, outgoing->data(), out.sizes.data(), out.on_host.data(), MPI_BYTE, incoming->data(),
                 in.sizes.data(), in.on_host.data(), MPI_BYTE, ranks.comm());
    unwritten = in;
  }
  ranks.agree([&] {
    write_arrivals();
    CommandList commands(column, no_settings());
    commands.copy(column.slice(sent[own], sent[own + 1]), arrived.slice(received[own], received[own + 1]));
    commands.submit();
  });
  return arrived;
}

Counts received_cuts(const Ranks& ranks, const Counts& sent) {
  Counts lengths(sent.size());
  std::adjacent_difference(sent.begin(), sent.end(), lengths.begin());
  Counts received(sent.size());
  CLSPLICE_MPI(MPI_Alltoall, &lengths[1], 1, MPI_UINT64_T, &received[1], 1, MPI_UINT64_T, ranks.comm());
  std::partial_sum(received.begin(), received.end(), received.begin());
  return received;
}

}  // namespace
}  // namespace detail

SortedArrays mpi::sort(MPI_Comm comm, const RadixSort& kernel, const RadixSortCall& call,
                       std::span<const Argument> args) {
  using namespace detail;
  const Ranks ranks(comm, "mpi::sort");
  const Sort& users = Inner::of(kernel);
  std::optional<Binding> binding;
  const Parts parts = ranks.meet([&] {
    const std::size_t size = users.checked_indices(binding.emplace(users.kernels(), args)).count;
    users.kernels().target_for(*users.kernels().queue_for(call.queue, args));
    binding->require_fit_for_ranks();
    require_undivided(call, users.kernels().code().name, "a call across ranks");
    ColumnSort::of(users);
    users.kernels().state().record("mpi_sort", users.spec());
    return Offer{
        fmt::format("{}, {} by {} bits", terms_of(users.kernels().code(), pack_texts(users.spec().sort_arg_names)),
                    users.spec().descending ? "descending" : "ascending", users.checked_key_bits(call)),
        size};
  });
  const ColumnSort& local = *ColumnSort::of(users);
  const Placement placement = parts.placement_of(ranks.own());

  SortedArrays columns = ranks.agreed([&] { return local.sort_own(call, args, placement); });
  if (ranks.count() > 1 && *placement.total > 0) {
    const Counts sent = find_cuts(ranks, local, call, columns.sorted.front(), *placement.total);
    const Counts received = received_cuts(ranks, sent);
    for (Array& column : columns.sorted) {
      column = exchange(ranks, column, sent, received, std::ranges::max(parts.sizes), call.allocator);
    }
    ranks.agree([&] { columns = local.sort(call, columns.sorted); });
  }
  return {local.results_of(columns.sorted, *binding), columns.event};
}

}  // namespace clsplice
