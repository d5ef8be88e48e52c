// Buffers kept for reuse. A fresh one can cost more than the kernel that fills it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "clsplice/runtime.hpp"
#include "runtime/ordering/backlog.hpp"
#include "runtime/ordering/history.hpp"

namespace clsplice::detail {

/// A buffer and the commands that still use it. A new owner inherits those, and so runs after them.
struct Allocation {
  cl::Buffer buffer{};
  std::size_t capacity = 0;  ///< 0 unless it is the pool's.
  History history{};
  std::size_t needed = 0;  ///< The bytes that its owner asked for.
  bool holds_tile_states = false;
  std::size_t epoch = 0;          ///< That of their latest use; 0 if they must be cleared.
  bool is_newly_cleared = false;  ///< By its latest command.
};

/// Its allocations, in use or idle, add up to at most three times the *peak*: the most that owners have needed at once.
class MemoryPool {
 public:
  /// The limit is that of CLSPLICE_POOL_LIMIT, if that is set. @throws ArgumentError if it is no size.
  MemoryPool(cl_context context, Backlog& backlog, std::size_t max_allocation, std::size_t default_limit);

  /// An allocation of at least `bytes` whose earlier commands have ended, or precede all that is to come on `queue`.
  /// Tile states are kept apart, and reused only as such. Waits if the device is too far behind.
  Allocation take(std::size_t bytes, const Queue& queue, bool for_tile_states = false);
  void give_back(Allocation allocation);
  /// For an allocation that must not be reused.
  void write_off(const Allocation& allocation);

  /// Also forgets the peak.
  void trim();
  std::size_t limit() const;
  void set_limit(std::size_t bytes);
  void report(Statistics& statistics) const;

 private:
  struct Idle {
    Allocation allocation;
    std::uint64_t since;
  };

  using Shelf = std::pair<bool, std::size_t>;  // Whether the allocation holds tile states, and its capacity.
  using Shelves = std::multimap<Shelf, Idle>;

  struct Request {
    std::size_t needed;
    Shelf shelf;
    const Queue& queue;
  };

  std::size_t room_for_idle(const Request& request) const;
  Shelves::iterator end_of_fitting(const Request& request);
  std::optional<Allocation> reuse(const Request& request);
  std::vector<CommandPtr> worth_waiting_for(const Request& request);
  Allocation create(const Request& request);
  Allocation lend(Allocation allocation, const Request& request);
  void take_back(const Allocation& allocation);
  void let_go(const Allocation& allocation);
  /// Blocks that are out of the way on `queue` go first.
  void shrink_to(std::size_t bytes, const Queue* queue = nullptr);

  cl_context context_;
  Backlog& backlog_;
  std::size_t max_allocation_;
  mutable std::mutex mutex_;
  std::size_t limit_;
  Shelves idle_;
  std::size_t idle_bytes_ = 0;
  std::size_t lent_bytes_ = 0;
  std::size_t needed_bytes_ = 0;  // Of those.
  std::size_t peak_ = 0;
  bool has_overflowed_ = false;
  // The driver frees a released buffer only after its commands.
  std::vector<CommandPtr> on_released_;
  std::size_t released_bytes_ = 0;
  std::uint64_t clock_ = 0;
  std::uint64_t buffers_created_ = 0;
  std::uint64_t bytes_created_ = 0;
};

/// Whether a call might succeed once the pool is trimmed.
bool is_out_of_memory(cl_int status);

}  // namespace clsplice::detail
