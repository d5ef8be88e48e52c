#include "algorithms/merge_sort/merge_sort.hpp"

#include "algorithms/merge/merge_support.hpp"

namespace clsplice::test {
namespace {

/// Sorts indices by the floats that they point to, so a stray key would be a stray load.
struct IndexSortFixture : OrderFixture {
  std::size_t tile = tile_of(detail::merge_sort_table, sizeof(int));
  MergeSort by_rank{
      context,
      {.dtype = "int", .less_expr = "sign * rank[a] < sign * rank[b]", .arguments = "const float* rank, int sign"}};

  static std::vector<float> some_ranks(std::size_t size, int distinct) {
    const Ints ranks = random_values(size, 1, 1, distinct);
    return {ranks.begin(), ranks.end()};
  }
};

}  // namespace

TEST_SUITE_BEGIN("merge_sort");

TEST_CASE_FIXTURE(IndexSortFixture, "a merge sort is stable at any length, by a snippet that reads another array") {
  for (const std::size_t size : lengths_around({3, tile, 2 * tile, 5 * tile})) {
    for (const int distinct : {5, 1'000'000}) {
      INFO(size, " keys of ", distinct);
      const std::vector<float> ranks = some_ranks(size, distinct);
      const Array keys = offset_view(counting(size));
      const auto [sorted, values, event] = by_rank(keys, offset_view(ranks), 1);
      CHECK_SAME(sorted, stable_sources(ranks));
      CHECK_FALSE(values);
      CHECK_SAME(keys, counting(size));
    }
  }
}

TEST_CASE_FIXTURE(IndexSortFixture, "a merge sort takes values of any size along") {
  for (const std::size_t size : lengths_around({tile, 3 * tile + 7})) {
    CAPTURE(size);
    const std::vector<float> ranks = some_ranks(size, 50);
    const Ints order = stable_sources(ranks);
    const Array keys = offset_view(counting(size));
    const Array table = offset_view(ranks);
    CHECK_SAME(by_rank({.values = table}, keys, table, 1).values, stably_sorted(ranks));
    const auto wide = records_of<WideRecord>(random_values(size, 2, 0, 99));
    const auto [sorted, values, event] = by_rank({.values = offset_view(wide)}, keys, table, 1);
    CHECK_SAME(sorted, order);
    CHECK_SAME(values, taken_on_host(wide, order));
  }
}

TEST_CASE_FIXTURE(IndexSortFixture,
                  "a snippet that is no strict weak order loses no key, and parts none from its value") {
  for (const std::size_t size : {tile / 2, 6 * tile + 1}) {
    std::vector<float> ranks = some_ranks(size, 1000);
    for (std::size_t at = 0; at < size; at += 3) ranks[at] = NAN;
    const Array keys = ints(counting(size));
    const auto [sorted, values, event] = by_rank({.values = keys}, keys, offset_view(ranks), 1);
    CHECK_SAME(stably_sorted(sorted.to_vector<int>()), counting(size));
    CHECK_SAME(values, sorted.to_vector<int>());
  }
}

TEST_CASE_FIXTURE(IndexSortFixture, "a merge sort in a graph follows its count and its device scalar") {
  std::vector<float> ranks = some_ranks(11 * tile, 999);
  const Array table = offset_view(ranks);
  const Array keys = offset_view(counting(ranks.size())).first(ints({0}));
  const Array sign = ints({-1});
  Array sorted;
  const Graph graph = capture(queue, [&] { sorted = by_rank(keys, table, sign).sorted; });
  for (float& rank : ranks) rank = -rank;
  for (const std::size_t size : lengths_around({tile, 10 * tile})) {
    CAPTURE(size);
    keys.count().assign(Ints{static_cast<int>(size)});
    graph();
    CHECK_SAME(sorted, stable_sources(taken_on_host(ranks, counting(size))));
  }
}

TEST_CASE_FIXTURE(IndexSortFixture, "a merge sort by segments sorts each apart, and leaves the gaps") {
  const int whole = static_cast<int>(tile_of(detail::merge_sort_table, sizeof(int), sizeof(int)));
  const int size = 19 * whole + 5;
  const std::vector<float> ranks = some_ranks(static_cast<std::size_t>(size), 300);
  const Array table = offset_view(ranks);
  const Array keys = offset_view(counting(ranks.size()));
  const auto check = [&](const Segments& segments, const Ints& begins, const Ints& ends) {
    Ints order = counting(ranks.size());
    for (std::size_t k = 0; k < begins.size(); ++k) {
      const int begin = std::clamp(begins[k], 0, size);
      std::ranges::stable_sort(order.begin() + begin, order.begin() + std::clamp(ends[k], begin, size), {},
                               [&](int index) { return ranks[static_cast<std::size_t>(index)]; });
    }
    const auto [sorted, values, event] = by_rank({.values = table, .segments = segments}, keys, table, 1);
    CHECK_SAME(sorted, order);
    CHECK_SAME(values, taken_on_host(ranks, order));
  };

  for (const int length : {1, 2, 7, whole, whole + 1, 5 * whole - 1, 2 * size}) {
    CAPTURE(length);
    Ints starts;
    for (int start = 0; start < size + length; start += length) starts.push_back(start);
    check(Segments::uniform(starts.size() - 1, length), {starts.begin(), starts.end() - 1},
          {starts.begin() + 1, starts.end()});
  }
  for (const unsigned count : {0U, 2U, 9U, 500U}) {
    CAPTURE(count);
    const Ints bounds = stably_sorted(random_values(2UL * count, count, -9, size + 9));
    Ints begins{9};
    Ints ends{3};
    for (std::size_t k = count; k-- > 0;) {
      begins.push_back(bounds[2 * k]);
      ends.push_back(bounds[2 * k + 1]);
    }
    check(Segments::from_bounds(offset_view(begins), offset_view(ends)), begins, ends);
  }

  const Segments overlapping =
      Segments::from_bounds(ints(random_values(40, 4, 0, size)), ints(random_values(40, 5, 0, size)));
  const Array mixed = by_rank({.values = keys, .segments = overlapping}, keys, table, 1).values;
  CHECK_SAME(stably_sorted(mixed.to_vector<int>()), counting(ranks.size()));
}

TEST_CASE_FIXTURE(OrderFixture, "a merge sort takes wide structs") {
  const auto records =
      records_of<WideRecord>(random_values(3 * tile_of(detail::merge_sort_table, sizeof(WideRecord)) + 2, 3, -40, 40));
  const MergeSort by_key(context, {.dtype = "WideRecord", .less_expr = "a.key < b.key"});
  CHECK_SAME(by_key(offset_view(records)).sorted, stably_sorted(records));
}

TEST_CASE_FIXTURE(IndexSortFixture, "wrong merge sorts are refused by name") {
  const Array keys = ints({0, 1});
  const Array table = offset_view(std::vector<float>(2));
  CHECK_REFUSED("dtype is missing", MergeSort(context, {.less_expr = "a < b"}));
  CHECK_REFUSED("need a less_expr", MergeSort(context, {.dtype = "Tagged"}));
  CHECK_FAILS(BuildError, "less_expr, line 1", MergeSort(context, {.dtype = "Tagged", .less_expr = "a < b"}));
  CHECK_REFUSED("must be the array of keys", by_rank(1, table, 1));
  CHECK_REFUSED("the keys: expected an array of int", by_rank(table, table, 1));
  CHECK_REFUSED("expected 2 arguments", by_rank(keys));
  CHECK_REFUSED("2 keys and 1 values", by_rank({.values = keys.first(1)}, keys, table, 1));
}

TEST_SUITE_END();

}  // namespace clsplice::test
