// A map that forgets what has gone unused for longest.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <utility>
#include <vector>

namespace clsplice::detail {

/// Not safe between threads.
template <class Key, class Value = bool>
class RecentlyUsed {
 public:
  /// The most that the weights may add up to. The latest entry stays, whatever it weighs.
  explicit RecentlyUsed(std::size_t capacity) : capacity_(capacity) {}

  /// Counts as a use. Null if there is none.
  const Value* find(const Key& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    order_.splice(order_.end(), order_, found->second.place);
    return &found->second.value;
  }
  bool contains(const Key& key) { return find(key) != nullptr; }

  /// Returns the values that make way, so that the caller can destroy them outside its lock.
  std::vector<Value> insert(Key key, Value value = {}, std::size_t weight = 1) {
    std::vector<Value> dropped;
    if (const auto known = entries_.find(key); known != entries_.end()) dropped.push_back(remove(known));
    while (!order_.empty() && weight_ + weight > capacity_) dropped.push_back(remove(entries_.find(*order_.front())));
    Order last(1);
    last.front() = &entries_.emplace(std::move(key), Entry{std::move(value), weight, last.begin()}).first->first;
    order_.splice(order_.end(), last);
    weight_ += weight;
    return dropped;
  }

 private:
  using Order = std::list<const Key*>;
  struct Entry {
    Value value;
    std::size_t weight;
    typename Order::iterator place;
  };

  Value remove(typename std::map<Key, Entry>::iterator entry) {
    weight_ -= entry->second.weight;
    order_.erase(entry->second.place);
    return std::move(entries_.extract(entry).mapped().value);
  }

  std::size_t capacity_;
  std::size_t weight_ = 0;
  std::map<Key, Entry> entries_;
  Order order_;  // The oldest first.
};

}  // namespace clsplice::detail
