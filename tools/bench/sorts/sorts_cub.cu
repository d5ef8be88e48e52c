#include <algorithm>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <numeric>

#include "cuda_memory.hpp"
#include "sorts_peers.hpp"

namespace bench {
namespace {

struct SegmentedMemory {
  SegmentedMemory(const SegmentedKeys& data, const Words& indices)
      : keys(data.keys, 0),
        starts(reinterpreted<std::uint32_t>(data.starts.data(), data.starts.size()), 0),
        values(indices, 0),
        sorted_keys(data.keys.size() * sizeof(int)),
        sorted_values(indices.size() * sizeof(int)) {}

  DeviceMemory keys, starts, values, sorted_keys, sorted_values;
};

}  // namespace

std::unique_ptr<Trial> cub_segmented_sort_trial(const SegmentedKeys& data, bool finds_order) {
  Words indices(finds_order ? data.keys.size() : 0);
  std::iota(indices.begin(), indices.end(), 0);
  const auto memory = std::make_shared<const SegmentedMemory>(data, indices);
  const int size = static_cast<int>(data.keys.size());
  const int count = static_cast<int>(data.starts.size()) - 1;
  const auto trial = [&](bool by_radix) {
    const auto run = [=](void* scratch, std::size_t& bytes) {
      const auto* keys = memory->keys.data<const std::uint32_t>();
      const auto* values = memory->values.data<const std::uint32_t>();
      auto* sorted_keys = memory->sorted_keys.data<std::uint32_t>();
      auto* sorted_values = memory->sorted_values.data<std::uint32_t>();
      const int* starts = memory->starts.data<const int>();
      if (finds_order) {
        return by_radix ? cub::DeviceSegmentedRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, values,
                                                                   sorted_values, size, count, starts, starts + 1)
                        : cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, keys, sorted_keys, values,
                                                                    sorted_values, size, count, starts, starts + 1);
      }
      return by_radix ? cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, keys, sorted_keys, size, count, starts,
                                                                starts + 1)
                      : cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, keys, sorted_keys, size, count, starts,
                                                                 starts + 1);
    };
    auto made = std::make_unique<CudaTrial>(
        run, [=] { return (finds_order ? memory->sorted_values : memory->sorted_keys).download(size * sizeof(int)); });
    made->time();
    return made;
  };
  auto by_radix = trial(true);
  auto by_size = trial(false);
  return std::move(by_radix->time() < by_size->time() ? by_radix : by_size);
}

}  // namespace bench
