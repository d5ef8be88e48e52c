// Host memory that a device can reach directly. Making it is slow, so a context keeps it.
#pragma once

#include <algorithm>
#include <mutex>

#include "core/check.hpp"
#include "runtime/context/context_state.hpp"

namespace clsplice::detail {

class Pinned {
 public:
  /// Waits for the queue.
  Pinned(const cl::CommandQueue& queue, std::size_t bytes)
      : queue_(queue),
        size_(std::max<std::size_t>(bytes, 1)),
        buffer_(create(CLSPLICE_NAMED(clCreateBuffer), inspect_queue(queue())->context(),
                       cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, size_, nullptr)),
        memory_(create(CLSPLICE_NAMED(clEnqueueMapBuffer), queue_(), buffer_(), cl_bool{CL_TRUE},
                       cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, std::size_t{0}, size_, cl_uint{0}, nullptr, nullptr)) {
  }
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  ~Pinned() { clEnqueueUnmapMemObject(queue_(), buffer_(), memory_, 0, nullptr, nullptr); }

  std::byte* data() const { return static_cast<std::byte*>(memory_); }
  std::size_t size() const { return size_; }

 private:
  cl::CommandQueue queue_;
  std::size_t size_;
  cl::Buffer buffer_;
  void* memory_;
};

class PinnedStaging {
 public:
  explicit PinnedStaging(const Queue& users) : queue_(make_queue(users.context(), users.device)) {}

  static std::shared_ptr<const PinnedStaging> of(ContextState& state, const Queue& queue) {
    return state.cache.get<PinnedStaging>(queue.device, [&] { return std::make_shared<PinnedStaging>(queue); });
  }

  /// Nothing in it waits for a user's command.
  const cl::CommandQueue& queue() const { return queue_; }

  /// At least that many bytes, until the last handle to them is dropped.
  std::shared_ptr<const Pinned> take(std::size_t bytes) const {
    const std::scoped_lock lock(mutex_);
    for (std::shared_ptr<const Pinned>& kept : kept_) {
      if (kept.use_count() > 1) continue;
      if (kept->size() < bytes) kept = std::make_shared<const Pinned>(queue_, bytes);
      return kept;
    }
    return kept_.emplace_back(std::make_shared<const Pinned>(queue_, bytes));
  }

 private:
  cl::CommandQueue queue_;
  mutable std::mutex mutex_;
  mutable std::vector<std::shared_ptr<const Pinned>> kept_;
};

}  // namespace clsplice::detail
