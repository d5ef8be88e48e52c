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

  /// `make` returns a `shared_ptr`, and runs outside the lock. Threads that make one at once all get the first.
  template <class Value, class Key, class Make>
  std::shared_ptr<const Value> get(const Key& key, Make make) {
    std::list<std::any> dropped;  // These two outlive the lock.
    std::shared_ptr<const Value> made;
    std::unique_lock lock(mutex_);
    if (auto known = find<Value>(key)) return known;
    lock.unlock();
    made = make();
    lock.lock();
    if (auto known = find<Value>(key)) return known;
    entries_.emplace_front(Entry<Value, Key>(key, made));
    if (entries_.size() > capacity) dropped.splice(dropped.end(), entries_, std::prev(entries_.end()));
    return made;
  }

 private:
  template <class Value, class Key>
  using Entry = std::pair<Key, std::shared_ptr<const Value>>;

  /// Under the lock. Counts as a use.
  template <class Value, class Key>
  std::shared_ptr<const Value> find(const Key& key) {
    for (auto at = entries_.begin(); at != entries_.end(); ++at) {
      const auto* entry = std::any_cast<Entry<Value, Key>>(&*at);
      if (entry == nullptr || entry->first != key) continue;
      entries_.splice(entries_.begin(), entries_, at);
      return entry->second;
    }
    return nullptr;
  }

  std::mutex mutex_;
  std::list<std::any> entries_;  // The latest used first.
};

}  // namespace clsplice::detail
