// The sorts and the top-k by segments and along an axis, and lexsort.
#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

#include "host_rows.hpp"
#include "opencl_trials.hpp"
#include "sorts_peers.hpp"

namespace bench {
namespace {

using namespace clsplice;

// These stand for a size of segment.
constexpr std::size_t sizes_by_power_law = 0;
constexpr std::size_t one_among_empty = SIZE_MAX;

/// The oracles would otherwise take longer than all that is measured.
void on_all_cores(std::size_t count, const std::function<void(std::size_t)>& work) {
  const std::size_t batch = count / 4096 + 1;
  std::atomic<std::size_t> next = 0;
  std::vector<std::jthread> threads(std::max(std::thread::hardware_concurrency(), 1U));
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (std::size_t first = next.fetch_add(batch); first < count; first = next.fetch_add(batch)) {
        for (std::size_t which = first; which < std::min(first + batch, count); ++which) work(which);
      }
    });
  }
}

Words scrambled_keys(std::size_t size, std::uint64_t seed) {
  Words keys(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint64_t mixed = (i + (seed << 32)) * 0x9e3779b97f4a7c15;
    keys[i] = static_cast<std::uint32_t>((mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9 >> 32);
  }
  return keys;
}

/// By the power law, each doubling of the size up to a 64th of the whole has about as many keys.
SegmentedKeys segmented_keys(std::size_t size, std::size_t width) {
  SegmentedKeys data{scrambled_keys(size, 1), {0}};
  if (width == one_among_empty) {
    data.starts.resize(size / 128);
    data.starts.resize(size / 64, static_cast<int>(size));
  }
  std::mt19937 random(1);
  for (auto end = static_cast<std::size_t>(data.starts.back()); end < size;) {
    const std::size_t drawn = (std::uint64_t{1} << 32) / (random() + 1);
    end = std::min(end + (width == sizes_by_power_law ? std::min(drawn, size / 64) : width), size);
    data.starts.push_back(static_cast<int>(end));
  }
  return data;
}

/// For each segment, the indices of its least `k` keys in their stable order. `emit` gets the segment, rank and index.
void rank_segments(const SegmentedKeys& data, std::size_t k,
                   const std::function<void(std::size_t, std::size_t, std::uint32_t)>& emit) {
  on_all_cores(data.starts.size() - 1, [&](std::size_t segment) {
    std::vector<std::uint64_t> items(static_cast<std::size_t>(data.starts[segment + 1] - data.starts[segment]));
    for (std::size_t j = 0, i = static_cast<std::size_t>(data.starts[segment]); j < items.size(); ++j, ++i)
      items[j] = std::uint64_t{data.keys[i]} << 32 | i;
    std::uint64_t* const end = items.data() + items.size();
    k < items.size() ? std::partial_sort(items.data(), items.data() + k, end) : std::sort(items.data(), end);
    for (std::size_t rank = 0; rank < std::min(k, items.size()); ++rank)
      emit(segment, rank, static_cast<std::uint32_t>(items[rank]));
  });
}

Words sorted_segments(const SegmentedKeys& data, bool finds_order) {
  Words expected(data.keys.size());
  rank_segments(data, SIZE_MAX, [&](std::size_t segment, std::size_t rank, std::uint32_t index) {
    expected[static_cast<std::size_t>(data.starts[segment]) + rank] = finds_order ? index : data.keys[index];
  });
  return expected;
}

/// `result` turns what the call gives into the expected words.
Contender calling(
    const char* name, const cl::CommandQueue& queue, std::function<Array()> call,
    std::function<Words(const Array&)> result = [](const Array& array) { return download({array}); }) {
  const auto latest = std::make_shared<Array>();
  return {name, std::make_unique<StepTrial>(
                    queue, [latest] { *latest = {}; }, [latest, call = std::move(call)] { *latest = call(); },
                    [latest, result = std::move(result)] { return result(*latest); })};
}

std::vector<Timing> sort_segments(const Setting& setting, std::size_t size, std::size_t width, bool finds_order,
                                  int rounds) {
  const SegmentedKeys data = segmented_keys(size, width);
  const Array keys = to_device(setting.queue, data.keys);
  const SortCall call{.segments = Segments::from_starts(to_device(setting.queue, data.starts))};
  std::vector<Contender> contenders;
  contenders.push_back(calling("clsplice", setting.queue,
                               [&] { return finds_order ? argsort(keys, call).indices : sort(keys, call).sorted; }));
#ifdef CLSPLICE_BENCH_CUB
  if (setting.has_cub) contenders.push_back({cub_name, cub_segmented_sort_trial(data, finds_order)});
#endif
#ifdef CLSPLICE_BENCH_TBB
  if (setting.has_native) contenders.push_back({native_name, native_segmented_sort_trial(data, finds_order)});
#endif
  return measure(contenders, sorted_segments(data, finds_order), rounds);
}

Words transposed_words(const Words& words, std::size_t columns) {
  Words turned(words.size());
  const std::size_t rows = words.size() / columns;
  on_all_cores(columns, [&](std::size_t column) {
    for (std::size_t row = 0; row < rows; ++row) turned[column * rows + row] = words[row * columns + column];
  });
  return turned;
}

/// The plain call sorts the same lines where they are rows.
std::vector<Timing> sort_columns(const Setting& setting, std::size_t size, std::size_t length, int rounds) {
  const SegmentedKeys data = segmented_keys(size, length);
  const Array rows = to_device(setting.queue, data.keys).reshape({size / length, length});
  const Array columns = to_device(setting.queue, transposed_words(data.keys, length)).reshape({length, size / length});
  std::vector<Contender> contenders;
  contenders.push_back(calling(
      "clsplice", setting.queue, [&] { return sort(columns, {.axis = 0}).sorted; },
      [&](const Array& sorted) { return transposed_words(download({sorted}), size / length); }));
  contenders.push_back(calling(plain_name, setting.queue, [&] { return sort(rows, {.axis = 1}).sorted; }));
  return measure(contenders, sorted_segments(data, /*finds_order=*/false), rounds);
}

/// The plain call, where there is one, has the same keys as rows.
std::vector<Timing> top_of_segments(const Setting& setting, std::size_t size, std::size_t width, int rounds) {
  constexpr std::size_t k = 8;
  const SegmentedKeys data = segmented_keys(size, width);
  const Array keys = to_device(setting.queue, data.keys);
  const TopKCall call{.select = Select::smallest,
                      .segments = Segments::from_starts(to_device(setting.queue, data.starts))};
  Words expected((data.starts.size() - 1) * k);
  rank_segments(data, k, [&](std::size_t segment, std::size_t rank, std::uint32_t index) {
    expected[segment * k + rank] = data.keys[index];
  });
  const auto filled_part = [&](const Array& best) {
    const Words found = download({best});
    Words filled(expected.size());
    for (std::size_t segment = 0; segment + 1 < data.starts.size(); ++segment) {
      const auto count = std::min(k, static_cast<std::size_t>(data.starts[segment + 1] - data.starts[segment]));
      std::copy_n(&found[segment * k % found.size()], count, &filled[segment * k]);
    }
    return filled;
  };
  std::vector<Contender> contenders;
  contenders.push_back(calling(
      "clsplice", setting.queue, [&] { return top_k(keys, k, call).keys; }, filled_part));
  if (width != sizes_by_power_law) {
    const Array rows = keys.reshape({size / std::min(width, size), std::min(width, size)});
    contenders.push_back(calling(
        plain_name, setting.queue, [rows] { return top_k(rows, k, {.select = Select::smallest}).keys; }, filled_part));
  }
  return measure(contenders, expected, rounds);
}

/// The plain call sorts keys of eight bytes that hold both.
std::vector<Timing> sort_by_two_keys(const Setting& setting, std::size_t size, int rounds) {
  constexpr std::uint32_t groups = 1000;
  Words first = scrambled_keys(size, 2);
  const Words second = scrambled_keys(size, 3);
  std::vector<cl_ulong> both(size);
  std::vector<Words> members(groups);
  for (std::size_t i = 0; i < size; ++i) {
    both[i] = cl_ulong{first[i] %= groups} << 32 | second[i];
    members[first[i]].push_back(static_cast<std::uint32_t>(i));
  }
  on_all_cores(groups, [&](std::size_t group) {
    std::ranges::stable_sort(members[group], {}, [&](std::uint32_t i) { return second[i]; });
  });
  Words expected;
  for (const Words& group : members) expected.insert(expected.end(), group.begin(), group.end());
  const std::vector keys{to_device(setting.queue, first), to_device(setting.queue, second)};
  const Array joined = to_device(setting.queue, both);
  std::vector<Contender> contenders;
  contenders.push_back(calling("clsplice", setting.queue, [&] { return lexsort(keys).indices; }));
  contenders.push_back(calling(plain_name, setting.queue, [&] { return argsort(joined).indices; }));
  return measure(contenders, expected, rounds);
}

std::string name_of_sizes(std::size_t width) {
  if (width == one_among_empty) return "one among empty";
  return width == sizes_by_power_law ? "power law" : "of " + std::to_string(width);
}

}  // namespace

std::vector<HostRow> sorts_rows(const Setting& setting) {
  const std::size_t size = setting.size / 4;
  std::vector<HostRow> rows;
  for (const bool finds_order : {false, true}) {
    for (const std::size_t width : {32UL, 1024UL, 131072UL, sizes_by_power_law}) {
      rows.push_back({(finds_order ? "segments: argsort, " : "segments: sort, ") + name_of_sizes(width), size,
                      std::bind_front(sort_segments, setting, size, width, finds_order)});
    }
  }
  rows.push_back({"segments: sort, first axis", size,
                  std::bind_front(sort_columns, setting, size, std::min<std::size_t>(1024, size))});
  for (const std::size_t width : {32UL, 1024UL, sizes_by_power_law, one_among_empty})
    rows.push_back(
        {"segments: top 8, " + name_of_sizes(width), size, std::bind_front(top_of_segments, setting, size, width)});
  rows.push_back({"lexsort, two keys", size, std::bind_front(sort_by_two_keys, setting, size)});
  return rows;
}

}  // namespace bench
