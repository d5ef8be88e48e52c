// Pinned host memory, through which a device's data reaches MPI. Making it is slow, so a context keeps it.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/context/context_state.hpp"
#include "runtime/memory/pinned.hpp"

namespace clsplice::detail {

class Staging {
 public:
  struct Spec {
    std::vector<cl::Device> devices;
  };
  Staging(ContextState& state, const Spec& spec) : queue_(make_queue(state.context(), spec.devices.front()())) {}

  static std::shared_ptr<const Staging> of(ContextState& state, const Queue& queue) {
    return state.shared_algorithm<Staging>("staging", queue.device, [] { return Spec(); });
  }

  /// Nothing in it waits for a user's command.
  const cl::CommandQueue& queue() const { return queue_; }

  /// At least that many bytes, until the last handle to them is dropped.
  std::shared_ptr<const Pinned> take(std::size_t bytes) const {
    const std::scoped_lock lock(mutex_);
    for (std::shared_ptr<const Pinned>& block : blocks_) {
      if (block.use_count() > 1) continue;
      if (block->size() < bytes) block = std::make_shared<const Pinned>(queue_, bytes);
      return block;
    }
    return blocks_.emplace_back(std::make_shared<const Pinned>(queue_, bytes));
  }

 private:
  cl::CommandQueue queue_;
  mutable std::mutex mutex_;
  mutable std::vector<std::shared_ptr<const Pinned>> blocks_;
};

}  // namespace clsplice::detail
