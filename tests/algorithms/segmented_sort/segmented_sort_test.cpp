// The sorts and the top-k by segments and along an axis, and lexsort. Few types, so that the cases share programs.
#include "algorithms/segmented_sort/policy.hpp"
#include "algorithms/segmented_sort/segmented_sort_support.hpp"
#include "algorithms/top_k/policy.hpp"

namespace clsplice::test {
namespace {

struct SegmentedSortFixture : DeviceFixture {
  /// The longest segment that is sure to be short.
  std::size_t pack = detail::pack_policy(target, sizeof(int)).tile_size();
  /// So long that it is cut into pieces, even on a CPU.
  std::size_t huge = std::max<std::size_t>(11 * pack, 3000) + 5;

  std::vector<std::vector<std::size_t>> size_mixes() const {
    std::vector<std::size_t> one_huge(700);
    one_huge[333] = huge;
    return {{}, {0, 0, 0}, {1}, {0, 5, 0}, mixed_sizes(4 * pack, 1), one_huge, {huge, 2, huge / 2, pack + 1}};
  }

  template <class Key>
  void check_sort(const std::vector<Key>& keys, const Segments& segments, const Lines& lines, bool descending) const {
    CHECK_SAME(sort(offset_view(keys), {.descending = descending, .segments = segments}).sorted,
               permuted(keys, order_by_lines(keys, lines, descending)));
  }

  void check_sorts(const Ints& keys, const Segments& segments, const Lines& lines, bool descending = false) const {
    check_sort(keys, segments, lines, descending);
    CHECK_SAME(argsort(offset_view(keys), {.descending = descending, .segments = segments}).indices,
               order_by_lines(keys, lines, descending));
  }
};

}  // namespace

TEST_SUITE_BEGIN("segmented_sort");

TEST_CASE_FIXTURE(SegmentedSortFixture, "any mix of sizes is sorted stably, and both ends are left as they are") {
  bool descending = false;
  for (const std::vector<std::size_t>& sizes : size_mixes()) {
    CAPTURE(sizes.size());
    const Ints starts = starts_of_sizes(sizes, 7);
    const auto n = static_cast<std::size_t>(starts.back()) + 4;
    const Segments segments = Segments::from_starts(offset_view(starts));
    descending = !descending;
    check_sorts(random_keys<int>(n, 2), segments, lines_from(starts, n), descending);
    check_sorts(random_values(n, 3, -1, 1), segments, lines_from(starts, n), !descending);
  }
  CHECK(sort(ints({}), {.segments = Segments::from_starts(ints({0, 3}))}).sorted.size() == 0);
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "zeros and NaNs keep their bits and their order in each segment") {
  const Ints starts = starts_of_sizes(mixed_sizes(pack, 4));
  std::vector<float> keys = random_keys<float>(static_cast<std::size_t>(starts.back()), 5);
  const std::array ties{0.0F, -0.0F, std::nanf("1"), -std::nanf("2"), std::numeric_limits<float>::denorm_min()};
  for (std::size_t i = 0; i < keys.size(); i += 3) keys[i] = ties[i * i / 7 % ties.size()];
  for (const bool descending : {false, true})
    check_sort(keys, Segments::from_starts(ints(starts)), lines_from(starts, keys.size()), descending);
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "uniform segments may end before the array does, or after it") {
  for (const std::size_t size : lengths_around({3, 32, pack / 2, pack, huge})) {
    for (const std::size_t count : {std::size_t{0}, std::size_t{2}, 2 * pack / (size + 1) + 4}) {
      CAPTURE(size);
      CAPTURE(count);
      const std::size_t n = count == 2 ? 2 * size + 3 : count * size - count * size / (count + 1) / 2;
      check_sorts(random_keys<int>(n, 6), Segments::uniform(count, size),
                  lines_from(starts_of_sizes(std::vector(count, size)), n));
    }
  }
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "bounds may leave gaps, lie in any order and reach outside the array") {
  const int n = static_cast<int>(huge) + 200;
  const Ints begins{150, n - 20, 40, -9, 60, 100, n + 5};
  const Ints ends{n - 40, INT32_MAX, 47, 12, 50, 100, n + 9};
  const Segments segments =
      Segments::from_bounds(to_device(queue, std::vector<cl_long>(begins.begin(), begins.end())), offset_view(ends));
  check_sorts(random_keys<int>(huge + 200, 7), segments, lines_between(begins, ends, huge + 200));
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "segments that overlap give indices that exist, and spoil no short one apart") {
  const Ints keys = random_keys<int>(huge + 20, 8);
  for (const std::size_t count : {3UL, 200UL}) {
    Ints begins = random_values(count, 9, 20, static_cast<int>(huge / 2));
    Ints ends = random_values(count, 10, 0, static_cast<int>(2 * huge));
    begins.push_back(0);
    ends.push_back(20);
    Ints order =
        argsort(ints(keys), {.segments = Segments::from_bounds(ints(begins), ints(ends))}).indices.to_vector<int>();
    CHECK(std::ranges::min(order) == 0);
    CHECK(std::ranges::max(order) < std::ssize(keys));
    order.resize(20);
    CHECK_SAME(order, stable_order(Ints(keys.begin(), keys.begin() + 20)));
  }
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "only key_bits count within segments") {
  const Ints starts = starts_of_sizes({9, pack, huge, 70});
  const Ints keys = random_keys<int>(static_cast<std::size_t>(starts.back()), 11);
  for (const int bits : {0, 7}) {
    Ints low = keys;
    for (int& key : low) key &= (1 << bits) - 1;
    CHECK_SAME(sort(ints(keys), {.key_bits = bits, .segments = Segments::from_starts(ints(starts))}).sorted,
               permuted(keys, order_by_lines(low, lines_from(starts, keys.size()))));
  }
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "any axis is sorted, and the results have the array's shape") {
  using Shape = std::vector<std::size_t>;
  for (const Shape& shape : {Shape{5, 37, 18}, Shape{huge, 2, 1}, Shape{1, 3, huge}, Shape{4, 0, 3}}) {
    const Ints keys = random_values(shape[0] * shape[1] * shape[2], 12, -50, 50);
    const Array grid = offset_view(keys).reshape(shape);
    const std::array lines{lines_along(1, shape[0], shape[1] * shape[2]), lines_along(shape[0], shape[1], shape[2]),
                           lines_along(shape[0] * shape[1], shape[2], 1)};
    for (const int axis : {0, -2, 2}) {
      CAPTURE(axis);
      const Lines& along = lines[static_cast<std::size_t>((axis + 3) % 3)];
      const Array sorted = sort(grid, {.axis = axis}).sorted;
      CHECK(sorted.shape() == grid.shape());
      CHECK_SAME(sorted, permuted(keys, order_by_lines(keys, along)));
      CHECK_SAME(argsort(grid, {.descending = true, .axis = axis}).indices,
                 order_by_lines(keys, along, /*descending=*/true, /*counts_within=*/true));
    }
  }
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "a RadixSort takes its arrays along, by segments and along an axis") {
  const std::size_t n = 6 * huge;
  const Ints keys = random_values(n, 13, -300, 300);
  const Ints others = random_keys<int>(n, 14);
  const Ints starts = starts_of_sizes({3, huge, 0, pack, 40}, 2);
  const auto grid = [&](const Ints& values) { return offset_view(values).reshape({2, huge, 3}); };
  for (const Names& names : {Names{"other"}, Names{"other", "key"}}) {
    const RadixSort falling(context, {.arguments = "const int* key, const int* other",
                                      .key_expr = "-key[i]",
                                      .sort_arg_names = names,
                                      .key_dtype = "int"});
    const auto check = [&](const RadixSortCall& call, const Lines& lines) {
      const std::vector<Array> sorted = falling(call, grid(keys), grid(others)).sorted;
      const Ints order = order_by_lines(keys, lines, /*descending=*/true);
      CHECK_SAME(sorted.front(), permuted(others, order));
      if (sorted.size() > 1) CHECK_SAME(sorted[1], permuted(keys, order));
    };
    check({.segments = Segments::from_starts(ints(starts))}, lines_from(starts, n));
    check({.axis = 1}, lines_along(2, huge, 3));
  }
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "a key may depend on its segment and on its position there") {
  const RadixSort zigzag(context, {.arguments = "const int* x",
                                   .key_expr = "(int)(segment % 2 == 0 ? -j : j % 2)",
                                   .sort_arg_names = {"x"},
                                   .key_dtype = "int"});
  const Array x = ints(counting(9));
  CHECK_SAME(zigzag({.segments = Segments::from_starts(ints({1, 4, 8}))}, x).sorted[0],
             Ints{0, 3, 2, 1, 4, 6, 5, 7, 8});
  CHECK_SAME(zigzag({.axis = 0}, x.reshape({3, 3})).sorted[0], Ints{6, 1, 8, 3, 7, 5, 0, 4, 2});
  CHECK_SAME(zigzag(x).sorted[0], Ints{8, 7, 6, 5, 4, 3, 2, 1, 0});
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "a captured sort by segments follows its counts and its starts") {
  const Ints keys = random_keys<int>(huge + 90, 15);
  const Array count = ints({0});
  const Array start_count = ints({0});
  const Array starts = ints({0, 0, 0, 0, 0});
  const Array x = ints(keys).first(count);
  Array by_starts;
  Array by_rows;
  const Graph graph = capture(queue, [&] {
    by_starts = sort(x, {.segments = Segments::from_starts(starts.first(start_count))}).sorted;
    by_rows = sort(x, {.segments = Segments::uniform(9, 7)}).sorted;
  });
  const int most = static_cast<int>(keys.size());
  for (const auto& [length, used] : {std::pair(most, 5), {most - 70, 5}, {most, 3}, {30, 4}, {0, 5}, {most, 0}}) {
    const std::string label = std::to_string(length);
    CAPTURE(label);
    Ints bounds{used, 20, most - 60, most - 9, most};
    starts.assign(bounds);
    count.assign(Ints{length});
    start_count.assign(Ints{used});
    graph();
    const Ints head(keys.begin(), keys.begin() + length);
    bounds.resize(static_cast<std::size_t>(std::max(used, 1)));
    CHECK_SAME(by_starts, permuted(head, order_by_lines(head, lines_from(bounds, head.size()))));
    const Lines rows = lines_from(starts_of_sizes(std::vector<std::size_t>(9, 7)), head.size());
    CHECK_SAME(by_rows, permuted(head, order_by_lines(head, rows)));
  }
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "lexsort goes by the first key, then the next, each in its direction") {
  for (const std::size_t n : {0UL, 1UL, 33UL, huge}) {
    CAPTURE(n);
    const std::array columns{random_values(n, 16, -2, 2), random_values(n, 17, 0, 3), random_values(n, 18, -40, 40)};
    const std::vector keys{offset_view(columns[0]), offset_view(columns[1]), offset_view(columns[2])};
    const auto joined = [&](int first, int second, int third) {
      Ints key(n);
      for (std::size_t i = 0; i < n; ++i)
        key[i] = first * 1000 * columns[0][i] + second * 100 * columns[1][i] + third * columns[2][i];
      return key;
    };
    CHECK_SAME(lexsort({keys[2]}).indices, stable_order(columns[2]));
    CHECK_SAME(lexsort(keys).indices, stable_order(joined(1, 1, 1)));
    CHECK_SAME(lexsort({keys[0], keys[1]}, {.descending = true}).indices, stable_order(joined(-1, -1, 0)));
    CHECK_SAME(lexsort(keys, {.descending = {false, true, false}}).indices, stable_order(joined(1, -1, 1)));
    const Ints starts{2, 9, 30, static_cast<int>(huge) - 1};
    CHECK_SAME(lexsort(keys, {.segments = Segments::from_starts(ints(starts))}).indices,
               order_by_lines(joined(1, 1, 1), lines_from(starts, n)));
  }
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "top_k serves any mix of sizes, for a small k and a large one") {
  const std::size_t large_k = top_k_policy(target, detail::TopKMethod::large_k, sizeof(cl_ulong)).capacity / 2 + 1;
  for (const std::vector<std::size_t>& sizes : size_mixes()) {
    CAPTURE(sizes.size());
    const Ints starts = starts_of_sizes(sizes, 3);
    const Ints keys = random_values(static_cast<std::size_t>(starts.back()) + large_k, 19, -2000, 2000);
    const Array x = offset_view(keys);
    for (const std::size_t k : {std::size_t{5}, large_k}) {
      if (k == large_k && keys.size() < huge) continue;  // A further method would serve.
      const TopKeys top = top_k(x, k, {.values = x, .segments = Segments::from_starts(offset_view(starts))});
      CHECK(has_top_of_lines(top, keys, lines_from(starts, keys.size()), k));
    }
  }
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "top_k's segments may overlap, and reach outside the array") {
  const Ints keys = random_keys<int>(huge, 20);
  const Ints begins = random_values(40, 21, -9, static_cast<int>(huge / 2));
  const Ints ends = random_values(40, 22, 0, static_cast<int>(2 * huge));
  CHECK(has_top_of_lines(top_k(ints(keys), 3, {.segments = Segments::from_bounds(ints(begins), ints(ends))}), keys,
                         lines_between(begins, ends, huge), 3));
  CHECK(has_top_of_lines(top_k(ints(keys), 3, {.segments = Segments::uniform(4, huge / 2)}), keys,
                         lines_from(starts_of_sizes(std::vector(4, huge / 2)), huge), 3));
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "top_k cuts any axis to k") {
  const Ints keys = random_values(2 * huge * 3, 23, -2000, 2000);
  const Array grid = offset_view(keys).reshape({2, huge, 3});
  const TopKeys top = top_k(grid, 4, {.values = grid, .axis = -2});
  CHECK(top.keys.shape() == std::vector<std::size_t>{2, 4, 3});
  CHECK(top.counts.shape() == std::vector<std::size_t>{2, 3});
  CHECK(has_top_of_lines(top, keys, lines_along(2, huge, 3), 4, 3));
}

TEST_CASE_FIXTURE(SegmentedSortFixture, "a wrong call by segments is refused") {
  const Array x = ints({3, 1, 2, 0});
  const Segments halves = Segments::uniform(2, 2);
  CHECK_REFUSED("sort: give segments or an axis, not both", sort(x, {.segments = halves, .axis = 0}));
  CHECK_REFUSED("argsort: there is no axis -2 in an array of rank 1", argsort(x, {.axis = -2}));
  CHECK_REFUSED("top_k: give segments or an axis, not both", top_k(x, 1, {.segments = halves, .axis = 0}));
  CHECK_REFUSED("top_k: there is no axis 1", top_k(x, 1, {.axis = 1}));
  const BatchedTopK best(context, {.key_dtype = "int"});
  CHECK_REFUSED("with segments, leave out num_segments", best(x, {.num_segments = 2, .k = 1, .segments = halves}));
  const RadixSort pairs(context,
                        {.arguments = "int* key, int* id", .key_expr = "key[i]", .sort_arg_names = {"key", "id"}});
  CHECK_REFUSED("'key' has {2, 2} and 'id' has {4}", pairs({.axis = 0}, x.reshape({2, 2}), x));
  CHECK_REFUSED("lexsort: there are no keys", lexsort({}));
  CHECK_REFUSED("key 1 has 1 elements, but key 0 has 4", lexsort({x, ints({1})}));
  CHECK_REFUSED("there are 3 keys, but descending has 2 flags", lexsort({x, x, x}, {.descending = {true, false}}));
  CHECK_REFUSED("keys of type int2 cannot be sorted", lexsort({x, empty<cl_int2>(queue, 4)}));
  CHECK_REFUSED("index_dtype must be an integer type", lexsort({x}, {.index_dtype = "float"}));
}

TEST_SUITE_END();

}  // namespace clsplice::test
