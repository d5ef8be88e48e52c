// Buffers kept for reuse. A fresh one can cost more than the kernel that fills it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "clsplice/runtime.hpp"
#include "runtime/history.hpp"

namespace clsplice::detail {

/// A buffer and the commands that still use it. A new owner inherits those, and so runs after them.
struct Block {
  cl::Buffer buffer{};
  std::size_t capacity = 0;
  History history{};
  std::uint32_t stamp = 0;  ///< If it is a Slate, that of its latest use.
};

class MemoryPool {
 public:
  MemoryPool(cl_context context, std::size_t max_allocation, std::size_t limit)
      : context_(context), max_allocation_(max_allocation), limit_(limit) {}

  /// A block of at least `bytes` whose earlier commands have ended, or precede all that is to come on `queue`.
  /// Slates are kept apart, and reused only as slates.
  Block take(std::size_t bytes, const Queue& queue, bool for_slate = false);
  void give_back(Block block);

  void trim();
  std::size_t limit() const;
  void set_limit(std::size_t bytes);
  void report(Statistics& statistics) const;

 private:
  struct Idle {
    Block block;
    std::uint64_t since;
  };

  using Shelf = std::pair<std::size_t, bool>;  // The capacity, and whether the block is a slate.

  std::optional<Block> reuse(Shelf shelf, const Queue& queue);
  cl::Buffer create_buffer(std::size_t capacity);
  void shrink_to(std::size_t bytes);

  cl_context context_;
  std::size_t max_allocation_;
  mutable std::mutex mutex_;
  std::size_t limit_;
  std::multimap<Shelf, Idle> idle_;
  std::size_t idle_bytes_ = 0;
  std::uint64_t clock_ = 0;
  std::uint64_t buffers_created_ = 0;
  std::uint64_t bytes_created_ = 0;
};

/// Whether a call might succeed once the pool is trimmed.
bool is_out_of_memory(cl_int status);

}  // namespace clsplice::detail
