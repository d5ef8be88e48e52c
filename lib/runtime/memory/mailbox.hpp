// Pinned host memory for small reads. NVIDIA's driver finishes a read into other memory on a thread that wakes late.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>

#include "runtime/memory/pinned.hpp"

namespace clsplice::detail {

class Mailbox {
 public:
  /// Has `read` bring the bytes to `destination`: through the mailbox, unless they do not fit or it is in use.
  void receive(const Queue& queue, void* destination, std::size_t bytes, const std::function<void(void*)>& read);

 private:
  static constexpr std::size_t capacity = 4096;

  std::mutex mutex_;
  std::optional<Pinned> memory_;
};

}  // namespace clsplice::detail
