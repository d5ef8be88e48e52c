// Each rank finds its own best, all ranks get all of those, and each finds the best among them.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "algorithms/distributed/distributed.hpp"
#include "algorithms/segments/division.hpp"
#include "algorithms/top_k/functions.hpp"
#include "clsplice/mpi/algorithms.hpp"
#include "core/check.hpp"
#include "core/types.hpp"
#include "mpi/inner.hpp"
#include "mpi/ranks.hpp"
#include "mpi/terms.hpp"
#include "primitives/index_type.hpp"
#include "runtime/memory/bytes.hpp"

namespace clsplice {
namespace detail {
namespace {

struct Contest {
  std::size_t segments = 0;
  std::size_t k = 0;
};

Contest checked_contest(const Batch& batch) {
  const BatchedTopKCall& call = batch.call;
  require_undivided(call, "top_k", "a call across ranks");
  if (batch.count.array || batch.sizes.array || batch.ks.array || call.segment_starts)
    refuse("across ranks, num_segments, segment_sizes and k are host integers, and there are no segment_starts");
  if (call.values && call.values.count()) refuse_counted("the values of a call across ranks");
  if (call.output_starts || call.out_keys || call.out_indices || call.out_values || call.out_counts)
    refuse("across ranks, the results are new arrays: there is no output_starts, out_keys or the like");
  if (std::cmp_greater(batch.sizes.value, batch.sizes.largest))
    refuse("its part has {} keys, but max_segment_size is {}", batch.sizes.value, batch.sizes.largest);
  return {batch.segments, batch.ks.largest};
}

/// Joins the ranks' rows. Among equal keys the elements end up in the order of their indices.
std::string candidates_of(std::string_view gathered, std::size_t element, const Parts& parts, Contest contest,
                          bool reverses) {
  const std::size_t per_rank = gathered.size() / parts.sizes.size();
  std::string joined;
  for (std::size_t segment = 0; segment < contest.segments; ++segment) {
    for (std::size_t rank = 0; rank < parts.sizes.size(); ++rank) {
      const std::size_t width = std::min(contest.k, parts.sizes[rank]);
      const std::string_view row = gathered.substr(rank * per_rank + segment * width * element);
      for (std::size_t at = 0; at < width; ++at)
        joined += row.substr((reverses ? width - 1 - at : at) * element, element);
    }
  }
  return joined;
}

TopKeys top_k_across(const Ranks& ranks, const TopK& users, const BatchedTopKCall& call,
                     std::span<const Argument> args) {
  Contest contest;
  const Parts parts = ranks.meet([&] {
    const Binding binding(users.kernels(), args);
    const Batch batch(users.rules(), binding, call);
    contest = checked_contest(batch);
    binding.require_fit_for_ranks();
    TopKRounds::of(users);
    const BatchedTopKSpec& spec = users.spec();
    users.kernels().state().record("mpi_top_k", spec);
    return Offer{fmt::format("{}, the {} {} of {} segments, with {} values",
                             terms_of(users.kernels().code(), spec.ties == Ties::larger_index ? "last wins" : ""),
                             contest.k, spec.select == Select::largest ? "largest" : "smallest", contest.segments,
                             call.values ? describe(call.values.dtype()) : "no"),
                 batch.longest};
  });
  const Placement placement = parts.placement_of(ranks.own());
  const std::size_t most = contest.segments * std::min(contest.k, std::ranges::max(parts.sizes));
  const TopKeys own = ranks.agreed([&] {
    require_indexable(users.kernels().code(), *placement.total, "the whole segment's size");
    const std::size_t widest = std::max(sizeof(cl_long), call.values ? call.values.dtype().size() : 0);
    if (most >= INT32_MAX / widest / ranks.count()) refuse("the ranks' candidates would take more than 2 GiB");
    return TopKRounds::of(users)->local.enqueue(call, args, placement);
  });

  const auto gather = [&](const Array& array, std::uint64_t shift) {
    if (!array) return Array();
    const std::size_t element = array.dtype().size();
    const std::string gathered = ranks.gather(
        most * element, [&] { return shift == 0 ? read_bytes(array) : shifted(read_bytes(array), element, shift); });
    return ranks.agreed([&] {
      const ArrayView& view = view_of(array);
      return array_of_bytes(view.storage->state(), view.queue, view.dtype,
                            candidates_of(gathered, element, parts, contest, users.spec().ties == Ties::larger_index),
                            call.allocator);
    });
  };
  const Array keys = gather(own.keys, 0);
  const Array indices = gather(own.indices, placement.first);
  const Array values = gather(own.values, 0);

  return ranks.agreed([&] {
    std::size_t candidates = 0;
    for (const std::size_t size : parts.sizes) candidates += std::min(contest.k, size);
    const auto best_with = [&](const Array& payload, const cl::Event& after) {
      return TopKRounds::of(users)->final.enqueue({.wait_for = after,
                                                   .allocator = call.allocator,
                                                   .num_segments = contest.segments,
                                                   .segment_sizes = candidates,
                                                   .k = contest.k,
                                                   .values = payload},
                                                  std::array<Argument, 1>{keys});
    };
    const TopKeys by_index = best_with(indices, {});
    TopKeys top = values ? best_with(values, by_index.event) : by_index;
    top.indices = users.spec().with_indices ? by_index.values : Array();
    if (!values) top.values = {};
    return top;
  });
}

}  // namespace
}  // namespace detail

using namespace detail;

TopKeys mpi::top_k(MPI_Comm comm, const BatchedTopK& kernel, const BatchedTopKCall& call,
                   std::span<const Argument> args) {
  return top_k_across({comm, "mpi::top_k"}, Inner::of(kernel), call, args);
}

TopKeys mpi::top_k(MPI_Comm comm, const Array& keys, const Count& k, const TopKCall& call) {
  const Ranks ranks(comm, "mpi::top_k");
  std::optional<TopKRows> rows;
  const Parts parts = ranks.meet([&] {
    uncounted_view_of(keys, "the keys of a call across ranks");
    require_undivided(call, "top_k", "a call across ranks");
    rows.emplace(keys, k, call);
    return Offer{fmt::format("rows of {} in the shape {{{}}}", keys.dtype().name(), fmt::join(rows->shape, ", ")),
                 keys.shape().back()};
  });
  const std::shared_ptr<const TopK> best = ranks.agreed([&] { return rows->kernel(parts.total()); });
  return rows->shaped(top_k_across(ranks, *best, rows->call, std::array<Argument, 1>{keys}));
}

}  // namespace clsplice
