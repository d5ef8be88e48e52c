// Each algorithm at every kind of count. A count stays in one array, so each call has the same arguments.
#include "algorithms/counted/counted_support.hpp"

#include "algorithms/bitonic/bitonic.hpp"

namespace clsplice::test {

TEST_SUITE_BEGIN("counted");

TEST_CASE_FIXTURE(CountedFixture, "a counted map runs for the counted indices alone") {
  const ElementwiseKernel axpy = make_axpy();
  const ElementwiseKernel bump(context, {.arguments = "uchar* x", .operation = "x[i] += 1"});
  const std::size_t map_tile = detail::map_policy(target).tile_size();
  const Ints values = random_values(capacity, 1, -9, 9);
  for (const int count : counts_around({map_tile, 4 * map_tile, 9 * map_tile})) {
    CAPTURE(count);
    Ints expected = head(values, count);
    for (int& value : expected) value = 3 * value + static_cast<int>(clamped(count));
    const Array y = offset_view(Ints(capacity));
    axpy(3, offset_view(values).first(count_of(count)), y);
    CHECK_SAME(y, laid_over(expected, Ints(capacity)));
  }
  const std::size_t length = 20 * capacity;
  for (const std::size_t count : {length - 5, capacity}) {
    const Array bytes = zeros<cl_uchar>(queue, length);
    bump(bytes.first(count_of(static_cast<int>(count))));
    CHECK_SAME(bytes, laid_over(std::vector<cl_uchar>(count, 1), std::vector<cl_uchar>(length)));
  }
}

TEST_CASE_FIXTURE(CountedFixture, "a counted float sum and scan have the bits of the resolved call") {
  const std::vector<float> values = random_values(capacity, 2, -1.0F, 1.0F);
  const Array x = offset_view(values);
  const std::size_t reduce_tile = reduce_policy(target, "float", 4).tile_size();
  for (const int count : counts_around({reduce_tile, 2 * reduce_tile, tile, 2 * tile, 4 * tile})) {
    CAPTURE(count);
    const Array view = x.first(count_of(count));
    CHECK_SAME(sum(view).value, sum(view.resolve()).value.to_vector<float>());
    CHECK_SAME(cumsum(view).value, cumsum(view.resolve()).value.to_vector<float>());
    const std::vector<float> counted = head(values, count);
    CHECK(sum(view).value.item<float>() ==
          doctest::Approx(std::reduce(counted.begin(), counted.end(), 0.0)).epsilon(1e-3));
  }
}

TEST_CASE_FIXTURE(CountedFixture, "a counted reduction that writes visits each index once") {
  const ReductionKernel visit(context, {.arguments = "int* visits, int by",
                                        .dtype = "long",
                                        .map_expr = "(visits[i] += by) + n",
                                        .reduce_expr = "a + b",
                                        .neutral = "0"});
  for (const int count : counts_around({reduce_policy(target, "long", 4).tile_size()})) {
    CAPTURE(count);
    const Array visits = offset_view(Ints(capacity));
    const auto n = static_cast<cl_long>(clamped(count));
    CHECK(visit(visits.first(count_of(count)), count_of(2)).value.item<cl_long>() == n * (n + 2));
    CHECK_SAME(visits, laid_over(Ints(clamped(count), 2), Ints(capacity)));
  }
}

TEST_CASE_FIXTURE(CountedFixture, "a counted segmented scan keeps operand order") {
  const GenericScanKernel scan(context, {.arguments = "const Affine* x, Affine* out",
                                         .dtype = "Affine",
                                         .input_expr = "x[i]",
                                         .scan_expr = std::string("across_seg_boundary ? b : ") + compose_expr,
                                         .neutral = "(Affine){1, 0}",
                                         .output_statement = "out[i] = item",
                                         .is_segment_start_expr = "i % 1000 == 0"});
  const std::vector<Affine> maps = random_maps(capacity);
  std::vector<Affine> items = maps;
  for (std::size_t i = 1; i < capacity; ++i) items[i] = i % 1000 == 0 ? maps[i] : compose(items[i - 1], maps[i]);
  const std::size_t own_tile = scan_policy(target, dtype_of<Affine>(), true).tile_size();
  for (const int count : counts_around({own_tile, 2 * own_tile, 9 * own_tile})) {
    CAPTURE(count);
    const std::vector<Affine> blank(capacity);
    const Array out = offset_view(blank);
    scan(offset_view(maps).first(count_of(count)), out);
    CHECK_SAME(out, laid_over(head(items, count), blank));
  }
}

TEST_CASE_FIXTURE(CountedFixture, "a counted scan saves the edges of the tiles that it has, in each run of a graph") {
  const GenericScanKernel scan(context, int_sum("int* x", "x[i]", "if (i + 1 < N) x[i + 1] = item"));
  const Ints values = random_values(capacity, 4, -9, 9);
  const std::size_t own_tile = scan_policy(target, "int", false).tile_size();
  const Array x = offset_view(values);
  const Array length = ints({0});
  const Graph graph = capture(queue, [&] { scan(x.first(length)); });
  for (const int count : counts_around({own_tile, 3 * own_tile})) {
    CAPTURE(count);
    x.assign(values);
    length.assign(Ints{count});
    graph();
    CHECK_SAME(x, laid_over(shifted(running_sums(head(values, count)), values[0]), values));
  }
}

TEST_CASE_FIXTURE(CountedFixture, "counted scans that are staged, need last_item or are for debugging") {
  const ScanSpec reversing = int_sum("int* x, int* visits", "x[N - 1 - i] * ++visits[i]", "x[i] = item");
  const GenericScanKernel remaining(context, int_sum("int* x", "x[i]", "x[i] = last_item - item"));
  const std::array<GenericScanKernel, 2> staged{GenericScanKernel(context, reversing),
                                                GenericDebugScanKernel(context, reversing)};
  const Ints values = random_values(capacity, 4, -9, 9);
  for (const int count : counts_around({tile, 3 * tile})) {
    CAPTURE(count);
    const Ints start = head(values, count);
    for (const GenericScanKernel& scan : std::span(staged).first(capacity > 20'000 && count > 20'000 ? 1 : 2)) {
      const Array x = offset_view(values);
      const Array visits = zeros<int>(queue, capacity);
      scan(x.first(count_of(count)), visits);
      CHECK_SAME(x, laid_over(running_sums({start.rbegin(), start.rend()}), values));
      CHECK_SAME(visits, laid_over(Ints(start.size(), 1), Ints(capacity)));
    }
    Ints rest = running_sums(start);
    for (int& value : rest) value = rest.back() - value;
    const Array x = offset_view(values);
    remaining({.size = capacity}, x.first(count_of(count)));
    CHECK_SAME(x, laid_over(rest, values));
  }
}

TEST_CASE_FIXTURE(CountedFixture, "a scan's result claims no more than was written, and a fetch at -1 needs one less") {
  const Array ones = ints(Ints(4, 1));
  CHECK_SAME(cumsum(ones.first(count_of(4)), {.out = ones.copy().first(count_of(2))}).value, Ints{1, 2});
  CHECK_SAME(cumsum(ones.first(count_of(3)), {.out = ones.copy()}).value, Ints{1, 2, 3});

  ScanSpec spec = int_sum("int* out, const int* y", "before", "out[i] = item");
  spec.input_fetch_exprs = {{"before", "y", -1}};
  const Array out = empty<int>(queue, 4);
  GenericScanKernel(context, spec)(out.first(count_of(4)), ones.first(count_of(3)));
  CHECK_SAME(out, Ints{0, 1, 2, 3});
}

TEST_CASE_FIXTURE(CountedFixture, "a counted selection gives counted parts") {
  const Ints values = random_values(capacity, 5, -9, -5);
  const std::size_t own_tile = select_policy(target, "int").tile_size();
  for (const int count : counts_around({64, own_tile, 2 * own_tile})) {
    CAPTURE(count);
    const Array view = offset_view(values).first(count_of(count));
    Ints both = head(values, count);
    const auto middle = std::stable_partition(both.begin(), both.end(), [](int value) { return value > -7; });
    const Partitioned parts = partition(view, "ary[i] > -7");
    CHECK_SAME(parts.kept(), Ints(both.begin(), middle));
    CHECK_SAME(parts.dropped(), Ints(middle, both.end()));
    CHECK(parts.out_true.resolve().size() == clamped(count));

    Ints distinct = head(values, count);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    CHECK_SAME(unique(view).kept(), distinct);
  }
  CHECK_SAME(partition(ints({}), "ary[i] > -7").dropped(), Ints{});
}

TEST_CASE_FIXTURE(CountedFixture, "counted radix sorts are stable, whatever moves with the keys") {
  const RadixSort by_rest(context, {.arguments = "const int* x, const int* y, int divisor",
                                    .key_expr = "(uchar)(x[i] % divisor)",
                                    .sort_arg_names = {"x", "y"},
                                    .key_dtype = "uchar"});
  const Ints keys = random_values(capacity, 6, 0, 1 << 30);
  const Array x = offset_view(keys);
  const Array places = offset_view(counting(capacity));
  const detail::Policy policy = radix_policy(target, 4, 0, 4, 0);
  const std::size_t few =
      target.strategy == Strategy::cpu ? 4 * policy.items : detail::few_keys_policy(target, 4).longest;
  const std::size_t portion = std::min(policy.longest / policy.tile_size() * policy.tile_size(), capacity / 3 * 2);
  for (const int count : counts_around({few, policy.tile_size(), std::max<std::size_t>(portion, 2)})) {
    CAPTURE(count);
    const Array view = x.first(count_of(count));
    CHECK_SAME(sort(view).sorted, permuted(keys, stable_order(head(keys, count))));

    Ints rests = head(keys, count);
    for (int& key : rests) key %= 200;
    const SortedArrays result = by_rest(view, places, count_of(200));
    CHECK_SAME(result.sorted[0], permuted(keys, stable_order(rests)));
    CHECK_SAME(result.sorted[1], stable_order(rests));
  }
  for (const int count : {0, 1, 7, 12}) {  // A capacity that one launch serves.
    const Ints few_keys(keys.begin(), keys.begin() + std::min(count, 10));
    CHECK_SAME(sort(x.first(10).first(count_of(count))).sorted, permuted(few_keys, stable_order(few_keys)));
  }
}

TEST_CASE_FIXTURE(CountedFixture, "argsort and KeyValueSorter take counted keys") {
  const std::vector<cl_uchar> keys = random_values<cl_uchar>(capacity, 7, 0, 6);
  for (const int count : counts_around({tile})) {
    CAPTURE(count);
    const Array view = offset_view(keys).first(count_of(count));
    const Ints order = stable_order(head(keys, count));
    CHECK_SAME(argsort(view).indices, order);
    const Grouped grouped = KeyValueSorter(context)(view, ints(counting(capacity)), 7);
    Ints sizes(8);
    for (const cl_uchar key : head(keys, count)) ++sizes[key + 1U];
    CHECK_SAME(grouped.starts, running_sums(sizes));
    CHECK_SAME(grouped.lists, order);
  }
}

TEST_CASE_FIXTURE(CountedFixture, "a counted bitonic sort orders ties as the resolved call does") {
  const BitonicSort bitonic(context);
  const Ints keys = random_values(capacity, 8, 0, 500);
  const std::size_t own_tile = detail::bitonic_policy(target, 4, 4).tile_size();
  for (const int count : counts_around({own_tile, 4 * own_tile})) {
    CAPTURE(count);
    const Array x = offset_view(keys);
    const Array places = offset_view(counting(capacity));
    const Array resolved_places = ints(counting(clamped(count)));
    bitonic(x.first(count_of(count)), {.idx = places});
    bitonic(ints(head(keys, count)), {.idx = resolved_places});
    CHECK_SAME(x, laid_over(permuted(keys, stable_order(head(keys, count))), keys));
    CHECK_SAME(places, laid_over(resolved_places.to_vector<int>(), counting(capacity)));
  }
}

TEST_CASE_FIXTURE(CountedFixture, "a top-k of counted keys has counted results") {
  const Ints keys = random_values(capacity, 9, 0, 9999);
  for (const std::size_t k : {5UL, 5000UL}) {
    for (const int count : counts_around({5, 3 * tile})) {
      CAPTURE(k);
      CAPTURE(count);
      const TopKeys top = top_k(offset_view(keys).first(count_of(count)), k, {.values = ints(counting(capacity))});
      Ints order = stable_order(head(keys, count), /*descending=*/true);
      order.resize(std::min(k, order.size()));
      CHECK_SAME(top.keys, permuted(keys, order));
      CHECK_SAME(top.indices, order);
      CHECK_SAME(top.values, order);
    }
  }
}

TEST_CASE_FIXTURE(CountedFixture, "a batch's segments are cut to counted keys, and counted sizes end them") {
  const BatchedTopK best(
      context,
      {.key_dtype = "int", .arguments = "const int* x, int sign", .key_expr = "sign * x[i]", .max_segment_size = 3});
  const Array x = ints({3, 1, 2, 6, 5, 4, 9, 7, 8});
  const Array sizes = ints({3, 3, 3});
  const auto best_of = [&](const Array& keys, const Array& own_sizes, const Array& out_counts = {}) {
    const Array out = zeros<int>(queue, 6);
    const TopKeys top =
        best({.num_segments = 3, .segment_sizes = own_sizes, .k = 2, .out_keys = out, .out_counts = out_counts}, keys,
             count_of(-1));
    return std::pair(out.to_vector<int>(), top.counts.to_vector<int>());
  };
  CHECK(best_of(x.first(count_of(4)), sizes) == std::pair(Ints{-1, -2, -6, 0, 0, 0}, Ints{2, 1, 0}));
  CHECK(best_of(x.first(count_of(0)), sizes) == std::pair(Ints(6), Ints(3)));
  CHECK(best_of(x, sizes.first(count_of(2))) == std::pair(Ints{-1, -2, -4, -5, 0, 0}, Ints{2, 2, 0}));
  const Array counts = ints({7, 0, 0});
  CHECK(best_of(x.first(counts.first(1)), sizes, counts) == std::pair(Ints{-1, -2, -4, -5, -9, 0}, Ints{2, 2, 1}));
  CHECK_REFUSED("one number for all segments", best_of(x, sizes.first(1).first(count_of(1))));
  CHECK_REFUSED("resolve()",
                best({.num_segments = 3, .segment_sizes = 3, .k = 3, .out_keys = x.copy().first(count_of(9))}, x, 1));
}

TEST_CASE_FIXTURE(CountedFixture, "with a capacity, the list builder neither waits nor writes past it") {
  const ListOfListsBuilder builder(context, {.arguments = "const int* times, int shift",
                                             .lists = {{"own", "int"}, {"odd", "int"}},
                                             .generate = R"(void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
                                               for (int k = 0; k < times[i]; ++k) APPEND_own(i + shift);
                                               if (times[i] % 2) APPEND_odd(i);
                                             })",
                                             .eliminate_empty_output_lists = {"odd"}});
  const Ints times = random_values(capacity, 10, 0, 3);
  const Array x = offset_view(times);
  const Array shift = count_of(100);
  for (const int count : counts_around({tile})) {
    CAPTURE(count);
    Ints starts{0};
    Ints entries;
    Ints odd;
    for (const int i : counting(clamped(count))) {
      const int own = times[static_cast<std::size_t>(i)];
      entries.insert(entries.end(), static_cast<std::size_t>(own), i + 100);
      starts.push_back(static_cast<int>(entries.size()));
      if (own % 2 != 0) odd.push_back(i);
    }
    const Array objects = x.first(count_of(count));
    const BuiltList waited = builder(objects, x, shift).lists.at("own");
    CHECK_SAME(waited.starts, starts);
    CHECK_SAME(waited.lists, entries);

    cl::UserEvent gate(context);
    const BuiltLists built =
        builder({.wait_for = gate, .capacity = {{"own", tile}, {"odd", capacity}}}, objects, x, shift);
    CHECK_FALSE(is_complete(built.event));
    gate.setStatus(CL_COMPLETE);
    const BuiltList& own = built.lists.at("own");
    CHECK(own.count == tile);
    CHECK(std::cmp_equal(own.lists.count().item<int>(), entries.size()));
    entries.resize(std::min(entries.size(), tile));
    CHECK_SAME(own.starts, starts);
    CHECK_SAME(own.lists, entries);
    CHECK_SAME(built.lists.at("odd").lists, odd);
    CHECK_SAME(built.lists.at("odd").starts, counting(odd.size() + 1));
    CHECK_SAME(built.nonempty_indices("odd"), odd);
  }

  const Array few = ints({2, 0, 3});
  std::vector<cl::Buffer> given;
  const Allocator marked = [&](std::size_t bytes) {
    Ints marks(bytes / sizeof(int) + 4, -1);
    return given.emplace_back(context, CL_MEM_COPY_HOST_PTR, marks.size() * sizeof(int), marks.data());
  };
  const BuiltList own = builder({.allocator = marked, .omit_lists = {"odd"}, .capacity = 3}, 3, few, 0).lists.at("own");
  CHECK_SAME(own.starts, Ints{0, 2, 2, 5});
  CHECK_SAME(wrap<int>(queue, own.lists.buffer()), Ints{0, 0, 2, -1, -1, -1, -1});
  CHECK_SAME(builder({.capacity = 0}, 3, few, 0).lists.at("own").lists, Ints{});
  CHECK_REFUSED("the list 'odd' has none", builder({.capacity = {{"own", 1}}}, 3, few, 0));
  CHECK_REFUSED("there is no list 'even'", builder({.capacity = {{"even", 1}}}, 3, few, 0));
  CHECK_REFUSED("the capacity 4294967296 is too large", builder({.capacity = 1L << 32}, 3, few, 0));
  CHECK_REFUSED("pass x.size() or x.first(count)", builder(shift, few, 0));
}

}  // namespace clsplice::test
