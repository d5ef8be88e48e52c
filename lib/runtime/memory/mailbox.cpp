#include "runtime/memory/mailbox.hpp"

#include <cstring>

namespace clsplice::detail {

void Mailbox::receive(const Queue& queue, void* destination, std::size_t bytes,
                      const std::function<void(void*)>& read) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || bytes == 0 || bytes > capacity) return read(destination);
  // On a queue of its own, since one of the user's may be held up.
  if (!memory_) memory_.emplace(make_queue(queue.context(), queue.device), capacity);
  read(memory_->data());
  std::memcpy(destination, memory_->data(), bytes);
}

}  // namespace clsplice::detail
