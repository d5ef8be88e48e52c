#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "sorts_peers.hpp"

namespace bench {
namespace {

/// An item is a key, or a key above its index, so any sort of them is stable.
template <class Item>
std::unique_ptr<Trial> trial_with_items(const SegmentedKeys& data) {
  constexpr bool has_index = sizeof(Item) > sizeof(std::uint32_t);
  const auto items = std::make_shared<std::vector<Item>>(data.keys.size());
  const auto fair_share = std::ssize(data.keys) / (4L * tbb::this_task_arena::max_concurrency());
  const auto sort_segment = [&data, items, fair_share](std::size_t segment) {
    const auto begin = static_cast<std::size_t>(data.starts[segment]);
    const std::span own(items->data() + begin, items->data() + data.starts[segment + 1]);
    for (std::size_t j = 0; j < own.size(); ++j)
      own[j] =
          static_cast<Item>(has_index ? std::uint64_t{data.keys[begin + j]} << 32 | (begin + j) : data.keys[begin + j]);
    std::ssize(own) > fair_share ? tbb::parallel_sort(own.begin(), own.end()) : std::sort(own.begin(), own.end());
  };
  return std::make_unique<HostTrial>(
      [] {}, [&data, sort_segment] { tbb::parallel_for(std::size_t{0}, data.starts.size() - 1, sort_segment); },
      [items] { return Words(items->begin(), items->end()); });
}

}  // namespace

std::unique_ptr<Trial> native_segmented_sort_trial(const SegmentedKeys& data, bool finds_order) {
  return finds_order ? trial_with_items<std::uint64_t>(data) : trial_with_items<std::uint32_t>(data);
}

}  // namespace bench
