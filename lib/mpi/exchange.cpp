#include "mpi/exchange.hpp"

#include <algorithm>
#include <exception>
#include <numeric>

#include "core/types.hpp"
#include "runtime/launch/submission.hpp"
#include "runtime/memory/pinned_staging.hpp"

namespace clsplice::detail {
namespace {

constexpr std::size_t round_bytes = 4 << 20;

/// One direction of one round: a piece of the stretch of each other rank.
struct Pieces {
  Pieces(const Ranks& ranks, const Counts& cuts, std::size_t element, std::size_t round, std::size_t rounds) {
    for (std::size_t rank = 0; rank < ranks.count(); ++rank) {
      const std::size_t length = rank == ranks.own() ? 0 : cuts[rank + 1] - cuts[rank];
      const std::size_t begin = share_begin(length, round, rounds);
      on_device.push_back(cuts[rank] + begin);
      sizes.push_back(static_cast<int>((share_begin(length, round + 1, rounds) - begin) * element));
      on_host.push_back(std::exchange(bytes, bytes + sizes.back()));
    }
  }

  /// From the device for a read, and to it for a write.
  void append(CommandList& commands, const Array& column, Access access, std::byte* host) const {
    for (std::size_t rank = 0; rank < sizes.size(); ++rank) {
      const Array piece =
          flat_slice(column, on_device[rank], static_cast<std::size_t>(sizes[rank]) / column.dtype().size());
      access == Access::read ? commands.read(piece, host + on_host[rank]) : commands.write(piece, host + on_host[rank]);
    }
  }

  std::vector<std::size_t> on_device;
  std::vector<int> on_host, sizes;
  int bytes = 0;
};

/// One column's way through the rounds.
class Journey {
 public:
  Journey(const Ranks& ranks, const Counts& sent, const Counts& received, std::size_t rounds, Array from, Array to)
      : ranks_(ranks), sent_(sent), received_(received), rounds_(rounds), from_(std::move(from)), to_(std::move(to)) {
    const ArrayView& view = view_of(from_);
    // The first round is the largest. A block of a round size is likelier to serve the next call.
    slot_bytes_ =
        round_up(static_cast<std::size_t>(std::max(pieces(sent, 0).bytes, pieces(received, 0).bytes)), 1 << 16);
    pinned_ = PinnedStaging::of(view.storage->state(), *view.queue)->take(4 * slot_bytes_);
  }

  /// After a failure the rounds go on, though no longer by the device, so that no other rank is left waiting.
  void run() {
    for (std::size_t step = 0; step < rounds_ + 2; ++step) {
      CommandList copies(from_, no_settings());
      cl::Event copied;
      attempt([&] {
        if (step < rounds_) pieces(sent_, step).append(copies, from_, Access::read, outgoing(step));
        if (step >= 2) pieces(received_, step - 2).append(copies, to_, Access::write, incoming(step - 2));
        copied = copies.submit();
      });
      if (step >= 1 && step <= rounds_) send(step - 1);
      attempt([&] { await_call(copied, copies.queue(), copies.device()); });
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  Pieces pieces(const Counts& cuts, std::size_t round) const {
    return {ranks_, cuts, from_.dtype().size(), round, rounds_};
  }
  std::byte* outgoing(std::size_t round) const { return pinned_->data() + round % 2 * slot_bytes_; }
  std::byte* incoming(std::size_t round) const { return outgoing(round) + 2 * slot_bytes_; }

  void send(std::size_t round) const {
    const Pieces out = pieces(sent_, round);
    const Pieces in = pieces(received_, round);
    CLSPLICE_MPI(MPI_Alltoallv, outgoing(round), out.sizes.data(), out.on_host.data(), MPI_BYTE, incoming(round),
                 in.sizes.data(), in.on_host.data(), MPI_BYTE, ranks_.comm());
  }

  void attempt(const std::function<void()>& work) {
    if (failure_) return;
    try {
      work();
    } catch (...) {
      failure_ = std::current_exception();
      clFinish(view_of(from_).queue->handle());  // Some copies may still be using the pinned memory.
    }
  }

  const Ranks& ranks_;
  const Counts& sent_;
  const Counts& received_;
  std::size_t rounds_;
  Array from_;
  Array to_;
  std::size_t slot_bytes_ = 0;
  std::shared_ptr<const Pinned> pinned_;
  std::exception_ptr failure_;
};

}  // namespace

Exchange::Exchange(const Ranks& ranks, Counts sent) : ranks_(ranks), sent_(std::move(sent)), received_(sent_.size()) {
  Counts lengths(sent_.size());
  std::adjacent_difference(sent_.begin(), sent_.end(), lengths.begin());
  CLSPLICE_MPI(MPI_Alltoall, &lengths[1], 1, MPI_UINT64_T, &received_[1], 1, MPI_UINT64_T, ranks.comm());
  std::partial_sum(received_.begin(), received_.end(), received_.begin());
  most_moved_ = std::max(sent_.back(), received_.back()) - lengths[ranks.own() + 1];
  CLSPLICE_MPI(MPI_Allreduce, MPI_IN_PLACE, &most_moved_, 1, MPI_UINT64_T, MPI_MAX, ranks.comm());
}

Array Exchange::run(const Array& column, const Allocator& allocator) const {
  if (most_moved_ == 0) return column;
  const ArrayView& from = view_of(column);
  const std::size_t rounds = ceil_div(most_moved_ * from.dtype.size(), round_bytes);
  Array arrived;
  std::optional<Journey> journey;
  ranks_.agree([&] {
    arrived = allocate(from.storage->state(), from.queue, from.dtype, received_.back(), allocator);
    journey.emplace(ranks_, sent_, received_, rounds, column, arrived);
  });
  ranks_.agree([&] {
    journey->run();
    const std::size_t own = ranks_.own();
    CommandList commands(column, no_settings());
    commands.copy(column.slice(sent_[own], sent_[own + 1]), arrived.slice(received_[own], received_[own + 1]));
    commands.submit();
  });
  return arrived;
}

}  // namespace clsplice::detail
