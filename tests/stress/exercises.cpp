#include "stress/exercises.hpp"

#include "algorithms/scan/scan_support.hpp"
#include "algorithms/sort/sort_support.hpp"

namespace clsplice::test {
namespace {

using Queue = const cl::CommandQueue&;

Ints small_ints(std::size_t n, unsigned seed) { return random_values(n, seed, -9, 9); }

bool maps(Queue queue, std::size_t n, unsigned seed) {
  const ElementwiseKernel add(context_of(queue), {.arguments = "const int* x, int* y", .operation = "y[i] += x[i]"});
  Ints values = small_ints(n, seed);
  const Array x = to_device(queue, values);
  const Array y = to_device(queue, Ints(n));
  add(x.copy(), y);
  add(y, y);
  for (int& value : values) value *= 2;
  return holds(y, values) && holds(zeros<int>(queue, n), Ints(n));
}

bool takes_bytes(Queue queue, std::size_t n, unsigned seed) {
  const ElementwiseKernel widen(context_of(queue),
                                {.arguments = "const uchar* x, short* y", .operation = "y[i] = x[i]"});
  const std::vector<cl_uchar> bytes = random_values<cl_uchar>(n, seed, 0, 255);
  const Array x = to_device(queue, bytes);
  const Array y = empty<cl_short>(queue, n);
  widen(x, y);
  return holds(y, std::vector<cl_short>(bytes.begin(), bytes.end())) &&
         sum(x, {.dtype = "int"}).value.item<int>() == std::reduce(bytes.begin(), bytes.end(), 0);
}

bool reduces(Queue queue, std::size_t n, unsigned seed) {
  const Ints values = small_ints(n, seed);
  return sum(to_device(queue, values)).value.item<int>() == running_sums(values).back();
}

bool reduces_and_writes(Queue queue, std::size_t n, unsigned seed) {
  const ReductionKernel add(context_of(queue), {.arguments = "const int* x, int* y",
                                                .dtype = "int",
                                                .map_expr = "y[i] = x[i]",
                                                .reduce_expr = "a + b",
                                                .neutral = "0"});
  const Ints values = small_ints(n, seed);
  const Array y = empty<int>(queue, n);
  return add(to_device(queue, values), y).value.item<int>() == running_sums(values).back() && holds(y, values);
}

bool scans(Queue queue, std::size_t n, unsigned seed) {
  const Ints values = small_ints(n, seed);
  return holds(cumsum(to_device(queue, values)).value, running_sums(values));
}

template <class Kernel>
bool scans_staged(Queue queue, std::size_t n, unsigned seed) {
  const Ints values = small_ints(n, seed);
  const Array x = to_device(queue, values);
  Kernel(context_of(queue), int_sum("int* x", "x[N - 1 - i]", "x[i] = item"))(x);
  return holds(x, running_sums({values.rbegin(), values.rend()}));
}

/// The sums go one place up and then one place down, so each tile overwrites inputs of both its neighbours.
bool scans_with_saved_edges(Queue queue, std::size_t n, unsigned seed) {
  const Ints values = small_ints(n + 1, seed);
  const Array x = to_device(queue, values);
  const GenericScanKernel scan(context_of(queue), int_sum("const int* x, int* out", "x[i] % 10", "out[i] = item"));
  scan(x.slice(0, n), x.slice(1, n + 1));
  scan(x.slice(1, n + 1), x.slice(0, n));
  Ints expected(values.begin(), values.end() - 1);
  for (int round = 0; round < 2; ++round) {
    for (int& value : expected) value %= 10;
    expected = running_sums(expected);
  }
  return holds(x.slice(0, n), expected);
}

bool scans_with_last_item(Queue queue, std::size_t n, unsigned seed) {
  const Ints values = small_ints(n, seed);
  const Array x = to_device(queue, values);
  GenericScanKernel(context_of(queue), int_sum("int* x", "x[i]", "x[i] = last_item - item"))(x);
  Ints rest = running_sums(values);
  for (int& value : rest) value = rest.back() - value;
  return holds(x, rest);
}

bool scans_segments(Queue queue, std::size_t n, unsigned seed) {
  ScanSpec spec = int_sum("int* x", "x[i]", "x[i] = item");
  spec.scan_expr = "across_seg_boundary ? b : a + b";
  spec.is_segment_start_expr = "a == 9";
  Ints values = small_ints(n, seed);
  const Array x = to_device(queue, values);
  GenericScanKernel(context_of(queue), spec)(x);
  for (std::size_t i = 1; i < n; ++i) values[i] += values[i] == 9 ? 0 : values[i - 1];
  return holds(x, values);
}

bool partitions(Queue queue, std::size_t n, unsigned seed) {
  Ints values = small_ints(n, seed);
  const Partitioned parts = partition(to_device(queue, values), "ary[i] > 0");
  const auto middle = std::stable_partition(values.begin(), values.end(), [](int value) { return value > 0; });
  return parts.count.item<int>() == middle - values.begin() &&
         holds(parts.out_true.slice(0, middle - values.begin()), Ints(values.begin(), middle)) &&
         holds(parts.out_false.slice(0, values.end() - middle), Ints(middle, values.end()));
}

bool drops_repeats(Queue queue, std::size_t n, unsigned seed) {
  Ints values = random_values(n, seed, 0, 1);
  const Selected selected = unique(to_device(queue, values));
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return std::cmp_equal(selected.count.item<int>(), values.size()) &&
         holds(selected.out.slice(0, values.size()), values);
}

bool sorts(Queue queue, std::size_t n, unsigned seed) {
  const auto is_right = [&](const std::vector<cl_short>& keys) {
    return holds(sort(to_device(queue, keys)).sorted, permuted(keys, stable_order(keys)));
  };
  std::vector<cl_short> skewed = random_keys<cl_short>(n, seed);
  for (std::size_t i = 0; i < n; ++i) skewed[i] = static_cast<cl_short>(i % 8 == 0 ? skewed[i] : skewed[i] & 1);
  return is_right(random_keys<cl_short>(n, seed)) && is_right(skewed) && is_right(random_keys<cl_short>(30, seed));
}

bool sorts_wide_values(Queue queue, std::size_t n, unsigned seed) {
  const RadixSort by_key(
      context_of(queue),
      {.arguments = "const uchar* key, const int4* value", .key_expr = "key[i]", .sort_arg_names = {"key", "value"}});
  const std::vector<cl_uchar> keys = random_keys<cl_uchar>(n, seed);
  std::vector<cl_int4> values;
  for (const int index : counting(n)) values.push_back({{index, 1, 2, -index}});
  return holds(by_key(to_device(queue, keys), to_device(queue, values)).sorted.at(1),
               permuted(values, stable_order(keys)));
}

template <bool is_sequential>
bool sorts_by_expression(Queue queue, std::size_t n, unsigned seed) {
  const RadixSort by_key(context_of(queue), {.arguments = "const int* x, const int* y",
                                             .key_expr = "(char)-x[i]",
                                             .sort_arg_names = {"x", "y"},
                                             .key_dtype = "char",
                                             .sequential = is_sequential});
  const Ints keys = small_ints(n, seed);
  return holds(by_key(to_device(queue, keys), to_device(queue, counting(n))).sorted.at(1),
               stable_order(keys, /*descending=*/true));
}

bool groups_by_key(Queue queue, std::size_t n, unsigned seed) {
  const std::vector<cl_uchar> keys = random_values<cl_uchar>(n, seed, 0, 6);
  const Grouped grouped = KeyValueSorter(context_of(queue))(to_device(queue, keys), to_device(queue, counting(n)), 7);
  Ints counts(8);
  for (const cl_uchar key : keys) ++counts[key + 1U];
  return holds(grouped.starts, running_sums(counts)) && holds(grouped.lists, stable_order(keys));
}

bool sorts_by_network(Queue queue, std::size_t n, unsigned seed) {
  const Ints keys = random_keys<int>(n, seed);
  return holds(BitonicSort(context_of(queue))(to_device(queue, keys)).sorted, permuted(keys, stable_order(keys)));
}

/// Short segments, then a small k, a large one, and one beyond any pool.
bool finds_top_k(Queue queue, std::size_t n, unsigned seed) {
  const std::vector<float> keys = random_keys<float>(n, seed);
  const BatchedTopK best(context_of(queue), {.key_dtype = "float"});
  const auto is_right = [&](std::size_t segments, std::size_t length, std::size_t k) {
    Ints expected;
    for (std::size_t segment = 0; segment < segments; ++segment) {
      const auto first = keys.begin() + static_cast<std::ptrdiff_t>(segment * length);
      const Ints order =
          stable_order(std::vector(first, first + static_cast<std::ptrdiff_t>(length)), /*descending=*/true);
      expected.insert(expected.end(), order.begin(), order.begin() + static_cast<std::ptrdiff_t>(k));
    }
    const Array sizes = to_device(queue, std::vector(segments, static_cast<cl_short>(length)));
    BatchedTopKCall call{.num_segments = segments, .segment_sizes = length, .k = k, .max_segment_size = length};
    if (segments > 1) call.segment_sizes = sizes;
    return holds(best(to_device(queue, keys), call).indices.reshape({segments * k}), expected);
  };
  return is_right(20, 7, 3) && is_right(1, n, 5) && is_right(1, n, 100) &&
         is_right(1, n, std::min<std::size_t>(n, 2100));
}

bool builds_lists(Queue queue, std::size_t n, unsigned seed) {
  const ListOfListsBuilder build(context_of(queue), {.arguments = "const int* count",
                                                     .lists = {{"own", "int"}},
                                                     .generate = R"(
      void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) { for (int k = 0; k < count[i]; ++k) APPEND_own(i); })",
                                                     .eliminate_empty_output_lists = {"own"},
                                                     .debug = true});
  const Ints counts = random_values(n, seed, 0, 2);
  Ints entries;
  Ints starts{0};
  for (std::size_t i = 0; i < n; ++i) {
    entries.insert(entries.end(), static_cast<std::size_t>(counts[i]), static_cast<int>(i));
    if (counts[i] > 0) starts.push_back(static_cast<int>(entries.size()));
  }
  const BuiltList own = build(n, to_device(queue, counts)).lists.at("own");
  return holds(own.lists, entries) && holds(own.starts, starts);
}

template <class T, class Fill, class Draw>
bool fill_matches(Queue queue, std::size_t n, unsigned seed, Fill fill_array, Draw draw) {
  const Array array = empty<T>(queue, n);
  fill_array(array, Rng(seed));
  std::vector<T> expected(n);
  std::ranges::generate(expected, [rng = Rng(seed), draw]() mutable { return draw(rng); });
  return holds(array, expected);
}

bool fills(Queue queue, std::size_t n, unsigned seed) {
  return fill_matches<float>(
      queue, n, seed, [](const Array& array, Rng rng) { fill(array, rng); }, [](Rng& rng) { return rng.frand(); });
}

bool fills_from_tables(Queue queue, std::size_t n, unsigned seed) {
  const ChoiceTable table{1, 2, 5};
  return fill_matches<double>(
             queue, n, seed, [](const Array& array, Rng rng) { fill_normal(array, rng); },
             [](Rng& rng) { return rng.normal(); }) &&
         fill_matches<cl_uint>(
             queue, n, seed, [&](const Array& array, Rng rng) { fill_choice(array, rng, table); },
             [&](Rng& rng) { return rng.choice(table); });
}

/// Of one count: Oclgrind takes the buffer into which several are copied for uninitialised.
bool goes_by_counts(Queue queue, std::size_t n, unsigned seed) {
  const ElementwiseKernel shift(context_of(queue),
                                {.arguments = "int by, const int* x, int* y", .operation = "y[i] = x[i] + by"});
  const Ints values = small_ints(n, seed);
  const Array x = to_device(queue, values);
  const Array kept = copy_if(x, "ary[i] > -5").kept();
  const Array y = empty<int>(queue, n).first(kept.count());
  shift(sum(kept).value, cumsum(sort(kept).sorted).value, y);
  Ints expected = values;
  std::erase_if(expected, [](int value) { return value <= -5; });
  std::ranges::sort(expected);
  expected = running_sums(expected);
  for (int& value : expected) value += expected.back();
  return holds(y, expected);
}

bool finds_best_of_counted(Queue queue, std::size_t n, unsigned seed) {
  const Ints values = random_keys<int>(n, seed);
  const Array head = to_device(queue, values).first(to_device(queue, std::array{n / 3}));
  const Ints keys(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(n / 3));
  Ints order = stable_order(keys, /*descending=*/true);
  order.resize(5);
  return holds(top_k(head, 5).indices, order) &&
         holds(BitonicSort(context_of(queue))(head.copy()).sorted, permuted(keys, stable_order(keys)));
}

/// A few lists are too long for their stashes.
bool stashes_lists(Queue queue, std::size_t n, unsigned seed) {
  const ListOfListsBuilder build(context_of(queue), {.arguments = "const int* count",
                                                     .lists = {{"own", "int"}},
                                                     .generate = R"(
      void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) { for (int k = 0; k < count[i]; ++k) APPEND_own(k); })",
                                                     .complex_kernel = true});
  Ints counts = random_values(n, seed, 0, 3);
  Ints entries;
  for (std::size_t i = 0; i < n; ++i) {
    if (i % 99 == 1) counts[i] += 127;
    std::ranges::copy(counting(static_cast<std::size_t>(counts[i])), std::back_inserter(entries));
  }
  const Array count = to_device(queue, counts);
  return holds(build(n, count).lists.at("own").lists, entries) &&
         holds(build({.capacity = entries.size()}, n, count).lists.at("own").lists, entries);
}

bool builds_lists_within_capacity(Queue queue, std::size_t n, unsigned seed) {
  const ListOfListsBuilder build(context_of(queue),
                                 {.arguments = "const int* x", .lists = {{"own", "int"}}, .generate = R"(
      void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) { APPEND_own(x[i]); })"});
  Ints values = small_ints(n, seed);
  const Array x = to_device(queue, values);
  const BuiltList own = build({.capacity = n / 4}, x.first(to_device(queue, std::array{n / 2})), x).lists.at("own");
  values.resize(n / 4);
  return holds(own.lists, values) && holds(own.starts, counting(n / 2 + 1));
}

bool replays(Queue queue, std::size_t n, unsigned seed) {
  const Ints values = random_values(n, seed, 0, 1);
  const HostArray<int> staging(queue, n);
  const Array x = empty<int>(queue, n);
  const Graph graph = capture(queue, [&] {
    x.start_assign(staging);
    cumsum(x).value.start_copy_to(staging);
  });
  bool is_right = true;
  for (int run = 0; run < 2; ++run) {
    std::ranges::copy(values, staging.begin());
    const cl::Event done = graph();
    if (const cl_int status = clWaitForEvents(1, &done()); status != CL_SUCCESS)
      throw DeviceError("clWaitForEvents", status);
    is_right &= std::ranges::equal(staging, running_sums(values));
  }
  return is_right;
}

std::vector<Exercise> basic_exercises() {
  return {{"map", maps},
          {"bytes", takes_bytes},
          {"reduce", reduces},
          {"reduce and write", reduces_and_writes},
          {"scan", scans},
          {"staged scan", scans_staged<GenericScanKernel>},
          {"scan with saved edges", scans_with_saved_edges},
          {"debug scan", scans_staged<GenericDebugScanKernel>},
          {"scan with last_item", scans_with_last_item},
          {"segmented scan", scans_segments},
          {"partition", partitions},
          {"unique", drops_repeats},
          {"sort", sorts},
          {"sort of wide values", sorts_wide_values},
          {"sort by expression", sorts_by_expression<false>},
          {"sequential sort", sorts_by_expression<true>},
          {"key-value sort", groups_by_key},
          {"bitonic sort", sorts_by_network},
          {"top-k", finds_top_k},
          {"lists", builds_lists},
          {"stashed lists", stashes_lists},
          {"fill", fills},
          {"fills from tables", fills_from_tables},
          {"counts", goes_by_counts},
          {"counted top-k and bitonic sort", finds_best_of_counted},
          {"lists with a capacity", builds_lists_within_capacity},
          {"graph", replays}};
}

}  // namespace

std::span<const Exercise> all_exercises() {
  static const std::vector<Exercise> all = [] {
    std::vector<Exercise> joined = basic_exercises();
    for (const auto& family : {segments_exercises(), histogram_exercises(), merge_exercises(), sorts_exercises(),
                               exact_exercises(), expression_exercises()})
      joined.insert(joined.end(), family.begin(), family.end());
    if (!is_long_run()) return joined;
    for (const auto& family : {transfers_exercises(), graph_exercises()})
      joined.insert(joined.end(), family.begin(), family.end());
    return joined;
  }();
  return all;
}

std::vector<Exercise> chosen_exercises(std::initializer_list<std::string_view> few) {
  std::vector<Exercise> chosen(all_exercises().begin(), all_exercises().end());
  std::erase_if(
      chosen, [&](const Exercise& exercise) { return !is_long_run() && std::ranges::count(few, exercise.name) == 0; });
  return chosen;
}

}  // namespace clsplice::test
