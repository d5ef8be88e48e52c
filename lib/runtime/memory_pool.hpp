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
#include "runtime/backlog.hpp"
#include "runtime/history.hpp"

namespace clsplice::detail {

/// A buffer and the commands that still use it. A new owner inherits those, and so runs after them.
struct Block {
  cl::Buffer buffer{};
  std::size_t capacity = 0;  ///< 0 unless it is the pool's.
  History history{};
  std::size_t needed = 0;  ///< The bytes that its owner asked for.
  bool is_slate = false;
  std::uint32_t stamp = 0;  ///< That of a slate's latest use; 0 if it must be cleared.
};

/// Its blocks, in use or idle, add up to at most three times the *peak*: the most that owners have needed at once.
class MemoryPool {
 public:
  /// The limit is that of CLSPLICE_POOL_LIMIT, if that is set. @throws ArgumentError if it is no size.
  MemoryPool(cl_context context, Backlog& backlog, std::size_t max_allocation, std::size_t default_limit);

  /// A block of at least `bytes` whose earlier commands have ended, or precede all that is to come on `queue`.
  /// Slates are kept apart, and reused only as slates. Waits if the device is too far behind.
  Block take(std::size_t bytes, const Queue& queue, bool for_slate = false);
  void give_back(Block block);
  /// For a block that must not be reused.
  void write_off(const Block& block);

  /// Also forgets the peak.
  void trim();
  std::size_t limit() const;
  void set_limit(std::size_t bytes);
  void report(Statistics& statistics) const;

 private:
  struct Idle {
    Block block;
    std::uint64_t since;
  };

  using Shelf = std::pair<bool, std::size_t>;  // Whether the block is a slate, and its capacity.
  using Shelves = std::multimap<Shelf, Idle>;

  struct Request {
    std::size_t needed;
    Shelf shelf;
    const Queue& queue;
  };

  std::size_t room_for_idle(const Request& request) const;
  Shelves::iterator end_of_fitting(const Request& request);
  std::optional<Block> reuse(const Request& request);
  std::vector<CommandPtr> worth_waiting_for(const Request& request);
  Block create(const Request& request);
  Block lend(Block block, const Request& request);
  void take_back(const Block& block);
  void let_go(const Block& block);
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
