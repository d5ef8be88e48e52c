#include "runtime/memory/user_buffers.hpp"

#include <thread>
#include <utility>

#include "runtime/memory/storage.hpp"

namespace clsplice::detail {

std::shared_ptr<Storage> UserBuffers::storage_of(ContextState& state, cl_mem root) {
  for (;; std::this_thread::yield()) {
    const std::scoped_lock lock(mutex_);
    sweep();
    Entry& entry = entries_.try_emplace(root, Entry{{}, true, {}}).first->second;
    if (std::shared_ptr<Storage> storage = entry.storage.lock()) return storage;
    if (!entry.is_retired) continue;  // Another thread is destroying the storage, and has yet to hand in its history.
    entry.history.forget_ended();
    Allocation allocation{cl::Buffer(root, /*retainObject=*/true), 0, std::move(entry.history)};
    auto storage = std::make_shared<Storage>(state.shared_from_this(), std::move(allocation), /*is_exposed=*/true);
    entry = {storage, false, {}};
    return storage;
  }
}

void UserBuffers::add(cl_mem root, std::weak_ptr<Storage> storage) {
  const std::scoped_lock lock(mutex_);
  sweep();
  entries_[root] = {std::move(storage), false, {}};
}

void UserBuffers::retire(cl_mem root, History history) {
  const std::scoped_lock lock(mutex_);
  if (const auto entry = entries_.find(root); entry != entries_.end()) entry->second = {{}, true, std::move(history)};
}

bool UserBuffers::forget_ended() {
  const std::scoped_lock lock(mutex_);
  next_sweep_ = 0;
  sweep();
  return entries_.empty();
}

void UserBuffers::sweep() {
  if (entries_.size() < next_sweep_) return;
  for (auto entry = entries_.begin(); entry != entries_.end();) {
    const bool is_over = entry->second.is_retired && entry->second.history.forget_ended();
    entry = is_over ? entries_.erase(entry) : std::next(entry);
  }
  next_sweep_ = 2 * entries_.size();  // So that a long backlog is not swept every time.
}

}  // namespace clsplice::detail
