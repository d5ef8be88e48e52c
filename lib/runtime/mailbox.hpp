// Pinned host memory for small reads. NVIDIA's driver finishes a read into other memory on a thread that wakes late.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>

#include "runtime/queue.hpp"

namespace clsplice::detail {

class Mailbox {
 public:
  Mailbox() = default;
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  /// Has `read` bring the bytes to `destination`: through the mailbox, unless they do not fit or it is in use.
  void receive(const Queue& queue, void* destination, std::size_t bytes, const std::function<void(void*)>& read);

 private:
  static constexpr std::size_t capacity = 4096;

  std::mutex mutex_;
  cl::CommandQueue queue_;  // Of its own, since one of the user's may be held up.
  cl::Buffer buffer_;
  void* memory_ = nullptr;
};

}  // namespace clsplice::detail
