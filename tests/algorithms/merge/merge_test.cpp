#include "algorithms/merge/merge_support.hpp"

namespace clsplice::test {

TEST_SUITE_BEGIN("merge");

TEST_CASE_FIXTURE(OrderFixture, "a merge matches the host for any lengths and runs of equal keys") {
  for (const auto& sizes : length_pairs(tile_of(detail::merge_table, sizeof(int)))) {
    const auto [a_size, b_size] = sizes;
    for (const int distinct : {3, 1'000'000}) {
      INFO(sizes.first, " and ", sizes.second, " keys of ", distinct);
      const Ints a = sorted_ints(a_size, 1, distinct);
      const Ints b = sorted_ints(b_size, 2, distinct);
      const auto [merged, values, event] = merge(offset_view(a), offset_view(b));
      CHECK_SAME(merged, stably_sorted(concatenated(a, b)));
      CHECK_FALSE(values);
    }
  }
}

TEST_CASE_FIXTURE(OrderFixture, "a merge of floats is stable, with equal zeros and NaNs last, and takes values along") {
  for (const auto& sizes : length_pairs(tile_of(detail::merge_table, sizeof(float), sizeof(int)))) {
    const auto [a_size, b_size] = sizes;
    INFO(sizes.first, " and ", sizes.second);
    const std::vector<float> a = stably_sorted(odd_floats<float>(a_size, 3));
    const std::vector<float> b = stably_sorted(odd_floats<float>(b_size, 4));
    const Array places = offset_view(counting(a_size + b_size));
    const auto [merged, values, event] =
        merge(offset_view(a), offset_view(b),
              {.a_values = places.first(a_size), .b_values = places.slice(a_size, a_size + b_size)});
    CHECK_SAME(merged, stably_sorted(concatenated(a, b)));
    CHECK_SAME(values, stable_sources(concatenated(a, b)));
  }
}

TEST_CASE_FIXTURE(OrderFixture, "a merge takes wide keys, wide values and a snippet with arguments") {
  const std::size_t tile = tile_of(detail::merge_table, sizeof(WideRecord), sizeof(WideRecord));
  const auto a = records_of<WideRecord>(sorted_ints(3 * tile, 5, 20));
  const auto b = records_of<WideRecord>(sorted_ints(tile + 5, 6, 20), 1'000'000);
  const Array left = offset_view(a);
  const Array right = offset_view(b);
  const auto [merged, values, event] = merge(left, right,
                                             {.a_values = left,
                                              .b_values = right,
                                              .less_expr = "KEY(a) * scale[0] < KEY(b) * factor",
                                              .extra_args = {{"scale", ints({2})}, {"factor", 2}},
                                              .preamble = "#define KEY(x) x.key\n#define words )"});
  CHECK_SAME(merged, stably_sorted(concatenated(a, b)));
  CHECK_SAME(values, stably_sorted(concatenated(a, b)));
}

TEST_CASE_FIXTURE(OrderFixture, "a merge of keys out of order loses none") {
  const std::size_t tile = tile_of(detail::merge_table, sizeof(int));
  for (const std::size_t size : {tile / 3, 7 * tile}) {
    const Ints a = random_values(size, 7, 0, 999'999);
    const Ints b = random_values(size + 9, 8, 0, 999'999);
    CHECK_SAME(stably_sorted(merge(ints(a), ints(b)).merged.to_vector<int>()), stably_sorted(concatenated(a, b)));
  }
  CHECK_SAME(merge(ints({1, 3}), ints({2})).merged, Ints{1, 2, 3});
}

TEST_CASE_FIXTURE(OrderFixture, "narrow keys are found with a tree of samples of every depth") {
  for (std::size_t size = 3; size < 8192; size += size + 1) {
    CAPTURE(size);
    const std::vector<cl_short> keys = stably_sorted(random_values<cl_short>(size, 1, -30'000, 30'000));
    const std::vector<cl_short> needles = random_values<cl_short>(40'000, 2, -30'000, 30'000);
    CHECK_SAME(lower_bound(offset_view(keys), offset_view(needles)).indices, bounds_on_host(keys, needles, false));
  }
}

TEST_CASE_FIXTURE(OrderFixture, "searches match the host, for needles in any order and sorted ones") {
  const detail::Policy policy = detail::search_policy(target, sizeof(int));
  const std::size_t many = (target.device.compute_units + 3) * policy.tile_size() + 1;
  for (const std::size_t keys_size : lengths_around({policy.capacity, 1 << 17})) {
    for (const std::size_t size : lengths_around({policy.tile_size(), many, 40'000})) {
      INFO(size, " needles in ", keys_size);
      const int distinct = size % 2 == 0 ? 9 : 100'000;
      const Ints keys = sorted_ints(keys_size, 9, distinct);
      const Ints needles = random_values(size, 10, -distinct, distinct);
      const Array table = offset_view(keys);
      CHECK_SAME(lower_bound(table, offset_view(needles)).indices, bounds_on_host(keys, needles, false));
      CHECK_SAME(lower_bound(table, offset_view(stably_sorted(needles)), {.needles_sorted = true}).indices,
                 bounds_on_host(keys, stably_sorted(needles), false));
    }
  }
  const std::vector<double> keys = stably_sorted(odd_floats<double>(999, 11));
  const std::vector<double> needles = stably_sorted(odd_floats<double>(many, 12));
  const Ints places = bounds_on_host(keys, needles, true);
  for (const bool needles_sorted : {false, true}) {
    const SearchCall call{.needles_sorted = needles_sorted, .index_dtype = "long"};
    if (target.device.has_double)
      CHECK_SAME(upper_bound(offset_view(keys), offset_view(needles), call).indices,
                 std::vector<cl_long>(places.begin(), places.end()));
  }
  CHECK(lower_bound(ints({1}), ints(counting(6)).reshape({2, 3})).indices.shape() == std::vector<std::size_t>{2, 3});

  const Ints shuffled = random_values(many, 13, 0, 999);
  const Ints wild = lower_bound(ints(shuffled), ints(shuffled), {.needles_sorted = true}).indices.to_vector<int>();
  CHECK(std::ranges::all_of(wild, [&](int place) { return place >= 0 && place <= std::ssize(shuffled); }));
}

TEST_CASE_FIXTURE(OrderFixture, "set operations keep the very elements that the standard library's do") {
  const std::size_t tile = tile_of(detail::set_table, sizeof(Tagged));
  for (const auto& sizes : length_pairs(tile)) {
    const auto [a_size, b_size] = sizes;
    for (const int distinct : {1, 4, static_cast<int>(tile), static_cast<int>(20 * tile)}) {
      INFO(sizes.first, " and ", sizes.second, " keys of ", distinct);
      const auto a = records_of<Tagged>(sorted_ints(a_size, 14, distinct));
      const auto b = records_of<Tagged>(sorted_ints(b_size, 15, distinct), 1'000'000);
      for (const SetFunction function : set_functions)
        CHECK_SAME(function(offset_view(a), offset_view(b), {.less_expr = "a.key < b.key"}).kept(),
                   set_on_host(function, a, b));
    }
  }

  const Array a = offset_view(records_of<Tagged>(random_values(9 * tile, 16, 0, 2)));
  const Array b = offset_view(records_of<Tagged>(random_values(tile, 17, 0, 2)));
  for (const SetFunction function : set_functions) {
    const auto [out, count, event] = function(a, b, {.less_expr = "a.key < b.key"});
    CHECK(std::cmp_less_equal(count.item<int>(), out.size()));
  }
}

TEST_CASE_FIXTURE(OrderFixture, "a join gives every pair in order, however many keys are equal") {
  const std::size_t tile = detail::search_policy(target, sizeof(int)).tile_size();
  for (const auto& sizes : concatenated(length_pairs(tile), {{2, 30'000}, {30'000, 20}})) {
    const auto [a_size, b_size] = sizes;
    for (const int distinct : {1, 4, static_cast<int>(tile), static_cast<int>(20 * tile)}) {
      INFO(sizes.first, " and ", sizes.second, " keys of ", distinct);
      if (a_size * b_size > 1'000'000UL * static_cast<std::size_t>(distinct)) continue;
      const Ints a = sorted_ints(a_size, 20, distinct);
      const Ints b = sorted_ints(b_size, 21, distinct);
      const auto [left, right, event] = inner_join(offset_view(a), offset_view(b));
      CHECK_SAME(left, join_on_host(a, b).first);
      CHECK_SAME(right, join_on_host(a, b).second);
      CHECK_FALSE(left.count());
    }
  }

  const Array shuffled = ints(random_values(9 * tile, 22, 0, 99));
  const auto [left, right, event] = inner_join(shuffled, shuffled, {.capacity = 99'999});
  for (const Array& side : {left, right})
    CHECK(std::ranges::all_of(side.to_vector<int>(),
                              [&](int index) { return index >= 0 && std::cmp_less(index, 9 * tile); }));
}

TEST_CASE_FIXTURE(OrderFixture, "a join's count tells when the capacity was too small") {
  const Ints keys = sorted_ints(900, 23, 50);
  const std::size_t total = join_on_host(keys, keys).first.size();
  for (const std::size_t capacity : lengths_around({total})) {
    CAPTURE(capacity);
    const auto [left, right, event] = inner_join(ints(keys), ints(keys), {.capacity = capacity});
    CHECK_SAME(left, join_on_host(keys, keys, capacity).first);
    CHECK_SAME(right, join_on_host(keys, keys, capacity).second);
    CHECK(std::cmp_equal(left.count().item<int>(), total));
  }
  const Array same = ints(Ints(70'000));
  const Joined first = inner_join(same, same, {.capacity = 1000});
  CHECK(first.left.count().item<int>() == INT_MAX);
  CHECK_SAME(first.right, counting(1000));
  CHECK_REFUSED("too many for the index_dtype int", inner_join(same, same));
  CHECK_REFUSED("the capacity 2147483648 is too large", inner_join(same, same, {.capacity = 1UL << 31}));
  CHECK_REFUSED("no capacity", capture(queue, [&] { inner_join(same, same); }));
}

TEST_CASE_FIXTURE(OrderFixture, "calls on sorted arrays follow their counts from run to run of a graph") {
  const std::size_t tile = tile_of(detail::set_table, sizeof(int));
  const Ints all_a = sorted_ints(12 * tile, 18, 5000);
  const Ints all_b = sorted_ints(9 * tile, 19, 5000);
  const Array a = offset_view(all_a).first(ints({0}));
  const Array b = offset_view(all_b).first(offset_view(std::vector<cl_long>{0}));
  std::array<Array, 4> results;
  Joined pairs;
  const Graph graph = capture(queue, [&] {
    pairs = inner_join(a, b, {.capacity = 50'000});
    results = {merge(a, b).merged, set_symmetric_difference(a, b).kept(),
               lower_bound(a, b, {.needles_sorted = true}).indices, lower_bound(b, a).indices};
  });
  for (const auto& sizes : concatenated(length_pairs(tile), {{12 * tile + 9, 9 * tile}, {0, 0}})) {
    const auto [a_size, b_size] = sizes;
    INFO(sizes.first, " and ", sizes.second);
    a.count().assign(Ints{static_cast<int>(a_size)});
    b.count().assign(std::vector{static_cast<cl_long>(b_size)});
    graph();
    const Ints left = taken_on_host(all_a, counting(std::min(a_size, all_a.size())));
    const Ints right = taken_on_host(all_b, counting(b_size));
    CHECK_SAME(results[0], stably_sorted(concatenated(left, right)));
    CHECK_SAME(results[1], set_on_host(set_symmetric_difference, left, right));
    CHECK_SAME(results[2], bounds_on_host(left, right, false));
    CHECK_SAME(results[3], bounds_on_host(right, left, false));
    CHECK_SAME(pairs.left, join_on_host(left, right, 50'000).first);
    CHECK_SAME(pairs.right, join_on_host(left, right, 50'000).second);
  }
}

TEST_CASE_FIXTURE(OrderFixture, "wrong calls on sorted arrays are refused by name") {
  const Array x = ints({1, 2, 3});
  const Array floats = offset_view(std::vector<float>(3));
  const Array tagged = offset_view(std::vector<Tagged>(3));
  CHECK_REFUSED("the second array: expected an array of int", merge(x, floats));
  CHECK_REFUSED("both a_values and b_values", merge(x, x, {.a_values = x}));
  CHECK_REFUSED("b_values: expected an array of int", merge(floats, floats, {.a_values = x, .b_values = floats}));
  CHECK_REFUSED("2 b_values for 3 keys", merge(floats, floats, {.a_values = x, .b_values = x.first(2)}));
  CHECK_REFUSED("need a less_expr", set_union(tagged, tagged));
  CHECK_REFUSED("index_dtype must be an integer", lower_bound(x, x, {.index_dtype = "float"}));
  CHECK_REFUSED("too large for the index_dtype char", lower_bound(ints(Ints(128)), x, {.index_dtype = "char"}));
  CHECK_REFUSED("another context", merge(x, to_device(FreshContextFixture().queue, Ints{1})));
  CHECK_FAILS(BuildError, "less_expr, line 1", merge(x, x, {.less_expr = "a < c"}));
}

TEST_SUITE_END();

}  // namespace clsplice::test
