// Objects of any types, each made on first use under a key of any type that has `==`.
#pragma once

#include <any>
#include <list>
#include <memory>
#include <mutex>
#include <utility>

namespace clsplice::detail {

class TypedCache {
 public:
  /// Beyond that many, it forgets the one that has gone unused for longest.
  static constexpr std::size_t capacity = 128;

  /// `make` returns a `shared_ptr`, and runs outside the lock.
  template <class Value, class Key, class Make>
  std::shared_ptr<const Value> get(const Key& key, Make make) {
    using Entry = std::pair<Key, std::shared_ptr<const Value>>;
    std::list<std::any> dropped;  // Outlives the lock.
    std::unique_lock lock(mutex_);
    for (auto at = entries_.begin(); at != entries_.end(); ++at) {
      const Entry* entry = std::any_cast<Entry>(&*at);
      if (entry == nullptr || entry->first != key) continue;
      entries_.splice(entries_.begin(), entries_, at);
      return entry->second;
    }
    lock.unlock();
    std::shared_ptr<const Value> made = make();
    lock.lock();
    entries_.emplace_front(Entry(key, made));
    if (entries_.size() > capacity) dropped.splice(dropped.end(), entries_, std::prev(entries_.end()));
    return made;
  }

 private:
  std::mutex mutex_;
  std::list<std::any> entries_;  // The latest used first.
};

}  // namespace clsplice::detail
