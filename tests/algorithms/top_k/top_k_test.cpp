#include <set>

#include "algorithms/sort/sort_support.hpp"
#include "algorithms/top_k/plan.hpp"

namespace clsplice::test {
namespace {

using detail::TopKMethod;

struct Stretch {
  std::size_t start, size, k;
};

/// What a stable sort of each segment gives.
template <class Key>
struct Best {
  Best(const std::vector<Key>& all, const std::vector<Stretch>& segments, const BatchedTopKSpec& spec = {}) {
    for (const auto& [start, size, k] : segments) {
      std::vector<Key> own(all.data() + start, all.data() + start + size);
      if (spec.ties == Ties::larger_index) std::ranges::reverse(own);
      Ints order = stable_order(own, spec.select == Select::largest);
      order.resize(std::min(k, size));
      for (const int place : order) {
        indices.push_back(spec.ties == Ties::larger_index ? static_cast<int>(size) - 1 - place : place);
        flat.push_back(static_cast<int>(start) + indices.back());
      }
      counts.push_back(static_cast<int>(order.size()));
    }
    keys = permuted(all, flat);
  }

  /// The filled part of each row.
  template <class T>
  std::vector<T> filled(const Array& rows) const {
    const std::vector<T> whole = rows.to_vector<T>();
    std::vector<T> parts;
    for (std::size_t row = 0; row < counts.size(); ++row) {
      std::copy_n(whole.data() + row * rows.shape().at(1), counts[row], std::back_inserter(parts));
    }
    return parts;
  }

  void check(const TopKeys& top) const {
    REQUIRE(comparison(top.counts, counts) == "same");
    CHECK_SAME(filled<Key>(top.keys), keys);
    if (top.indices) CHECK_SAME(filled<int>(top.indices), indices);
  }

  std::vector<Key> keys;
  Ints indices, flat, counts;
};

std::vector<Stretch> even_segments(std::size_t count, std::size_t size, std::size_t k) {
  std::vector<Stretch> segments(count);
  for (std::size_t row = 0; row < count; ++row) segments[row] = {row * size, size, k};
  return segments;
}

struct TopKFixture : DeviceFixture {
  struct Case {
    std::size_t size, k;
  };

  detail::Policy policy(TopKMethod method) const { return detail::top_k_policy(target, method, 8); }
  std::size_t largest_capacity() const { return policy(TopKMethod::large_k).capacity; }
  /// So many keys are shared among groups.
  std::size_t long_size() const { return 6 * policy(TopKMethod::large_k).tile_size() + 17; }
  std::vector<Case> one_of_each_method() const {
    return {{7, 3},
            {700, 5},
            {long_size(), 7},
            {long_size(), largest_capacity() / 2},
            {3 * largest_capacity(), largest_capacity() + 3}};
  }

  template <class Key>
  void check_rows(const BatchedTopKSpec& spec, const std::vector<Key>& keys, std::size_t rows, std::size_t k) const {
    const std::size_t size = keys.size() / rows;
    CAPTURE(size);
    CAPTURE(k);
    Best<Key>(keys, even_segments(rows, size, k), spec)
        .check(BatchedTopK(context, spec)(offset_view(keys), {.num_segments = rows, .segment_sizes = size, .k = k}));
  }

  template <class Key>
  void check_type(BatchedTopKSpec spec, const std::vector<Case>& cases) const {
    spec.key_dtype = dtype_of<Key>();
    CAPTURE(spec.key_dtype.name());
    for (const auto& [size, k] : cases) check_rows(spec, random_keys<Key>(2 * size, 3), 2, k);
  }

  const BatchedTopKSpec floats{.key_dtype = "float"};
};

}  // namespace

TEST_SUITE_BEGIN("top-k");

TEST_CASE_FIXTURE(TopKFixture, "top-k gives the best first, and ties to the smaller index") {
  const auto [keys, indices, values, counts, event] = top_k(to_device(queue, std::vector<float>{5, 7, 7, 1, 7, 9}), 3);
  CHECK_SAME(keys, std::vector<float>{9, 7, 7});
  CHECK_SAME(indices, Ints{5, 1, 2});
  CHECK(counts.item<int>() == 3);
  CHECK(!values);

  const Array odd = to_device(queue, std::vector<float>{NAN, INFINITY, INFINITY, 3, INFINITY});
  CHECK(top_k(odd, 1).indices.item<int>() == 0);
  CHECK(top_k(odd, 1, {.select = Select::smallest}).indices.item<int>() == 3);
  CHECK_SAME(top_k(to_device(queue, std::vector<float>{2, 2, 2, 2, 1, 1, 1, 1}), 6).indices, counting(6));
  const Ints all = counting(1000);
  CHECK_SAME(top_k(to_device(queue, std::vector<float>(all.begin(), all.end())), 300).indices,
             Ints(all.rbegin(), all.rbegin() + 300));
}

TEST_CASE_FIXTURE(TopKFixture, "top_k works along the last axis, with values of any type") {
  const Array keys = to_device(queue, std::vector<float>{1, 3, 2, 6, 5, 4}).reshape({2, 1, 3});
  const std::vector<cl_short> tags{10, 11, 12, 13, 14, 15};
  const TopKeys top = top_k(keys, 2, {.values = offset_view(tags).reshape({2, 1, 3})});
  CHECK(top.keys.shape() == std::vector<std::size_t>{2, 1, 2});
  CHECK(top.counts.shape() == std::vector<std::size_t>{2, 1});
  CHECK_SAME(top.values, std::vector<cl_short>{11, 12, 13, 14});
  CHECK_SAME(top_k(keys, -1).counts, Ints{0, 0});
  CHECK(top_k(keys, 9).indices.shape() == keys.shape());
  CHECK(top_k(empty<float>(queue, 0).reshape({0, 4}), 2).keys.shape() == std::vector<std::size_t>{0, 2});
  CHECK_REFUSED("values has the shape {6}, but the keys have {2, 1, 3}", top_k(keys, 2, {.values = offset_view(tags)}));
}

TEST_CASE_FIXTURE(TopKFixture, "a top-k matches a stable sort on both sides of each threshold") {
  std::set<std::size_t> sizes{0, 1, 33, long_size()};
  std::set<std::size_t> ks{0, 1, 85, 86, 128, 129};
  std::set<TopKMethod> offered;
  for (int index = 0; index <= static_cast<int>(TopKMethod::digits); ++index) {
    const detail::Policy own = policy(static_cast<TopKMethod>(index));
    if (own.longest == 0) continue;
    offered.insert(static_cast<TopKMethod>(index));
    for (const std::size_t edge : {own.capacity, own.tile_size(), own.longest == SIZE_MAX ? 0 : own.longest}) {
      if (edge > 1) sizes.insert({edge - 1, edge, edge + 1});
    }
    ks.insert({own.capacity / 2, own.capacity / 2 + 1, own.capacity, own.capacity + 1, 2 * own.capacity + 1});
  }
  const BatchedTopK best(context, floats);
  std::set<TopKMethod> taken;
  for (const std::size_t size : sizes) {
    const auto keys = random_keys<float>(3 * size, 1);
    const Array on_device = offset_view(keys);
    const Best<float> sorted(keys, even_segments(3, size, size));
    for (const std::size_t k : ks) {
      CAPTURE(size);
      CAPTURE(k);
      taken.insert(detail::choose_top_k_method(target, {4, 4}, size, std::min(k, size)));
      Best<float> expected = sorted;
      std::size_t rank = 0;
      const auto is_beyond_k = [&](auto /*result*/) { return rank++ % size >= k; };
      std::erase_if(expected.keys, is_beyond_k);
      std::erase_if(expected.indices, is_beyond_k);
      expected.counts.assign(3, static_cast<int>(std::min(k, size)));
      expected.check(best(on_device, {.num_segments = 3, .segment_sizes = size, .k = k}));
      if (k >= size) break;
    }
  }
  CHECK(taken == offered);
}

TEST_CASE_FIXTURE(TopKFixture, "a top-k is exact on equal, ordered, clustered and periodic keys") {
  const std::vector<std::function<float(int)>> patterns{
      [](int /*i*/) { return 2.5F; },
      [](int /*i*/) { return NAN; },
      [](int i) { return static_cast<float>(i); },
      [](int i) { return static_cast<float>(-i); },
      [](int i) { return std::bit_cast<float>(0x3f800000 + i % 7919 % 5); },
      [](int i) { return static_cast<float>(i % 256); },
      [](int i) { return i % 128 == 5 ? static_cast<float>(i) : -INFINITY; },
      [](int i) { return i % 3 == 0 ? -0.0F : 0.0F; }};
  for (std::size_t pattern = 0; pattern < patterns.size(); ++pattern) {
    CAPTURE(pattern);
    for (const auto& [size, k] : one_of_each_method()) {
      std::vector<float> keys(size);
      std::ranges::transform(counting(size), keys.begin(), patterns[pattern]);
      check_rows(floats, keys, 1, k);
      check_rows({.key_dtype = "float", .select = Select::smallest, .ties = Ties::larger_index}, keys, 1, k);
    }
  }
}

TEST_CASE_FIXTURE(TopKFixture, "one long segment is merged in several levels, in less memory than its keys") {
  const auto keys = random_keys<float>(20 * long_size(), 2);
  const Array on_device = to_device(queue, keys);
  const BatchedTopK best(context, floats);
  const Best<float> sorted(keys, {{0, keys.size(), keys.size()}});
  for (const std::size_t k : {std::size_t{8}, largest_capacity() / 2, 5 * largest_capacity() + 1}) {
    CAPTURE(k);
    std::size_t asked = 0;
    BatchedTopKCall call{.num_segments = 1, .segment_sizes = keys.size(), .k = k};
    call.allocator = [&](std::size_t bytes) {
      asked += bytes;
      return cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
    };
    const std::size_t promised = best.scratch_bytes(on_device, call);
    CHECK_SAME(best(on_device, call).indices, Ints(sorted.indices.data(), sorted.indices.data() + k));
    CHECK(asked == promised + 8 * k + 4);
    CHECK(promised > 0);
    CHECK(promised < on_device.size_bytes() / 2);
  }
}

TEST_CASE_FIXTURE(TopKFixture, "top-k takes keys of every width") {
  const std::vector<Case> cases = one_of_each_method();
  check_type<cl_char>({.with_indices = false}, {cases[2], cases[4]});
  check_type<cl_ushort>({.select = Select::smallest}, {cases[2]});
  check_type<cl_int>({.select = Select::smallest}, {cases[0]});
  check_type<cl_ulong>({}, {cases[2]});
  if (target.device.has_double) check_type<double>({.with_indices = false}, {cases[0], cases[2], cases[4]});
}

TEST_CASE_FIXTURE(TopKFixture, "half keys need no half arithmetic, stored or computed") {
  const std::vector<cl_ushort> bits{0x3c00, 0xfe01, 0x8000, 0xc000, 0x7c00, 0x0000};  // 1, NaN, -0, -2, inf, 0
  const Array keys = empty(queue, "half", bits.size());
  keys.assign(bits);
  CHECK_SAME(top_k(keys, 6).keys, permuted(bits, {1, 4, 0, 2, 5, 3}));
  const BatchedTopK computed(context, {.key_dtype = "half", .key_expr = "j - 2.0f", .segment_size = 4, .k = 2});
  CHECK_SAME(computed({.queue = queue, .num_segments = 1}).keys, std::vector<cl_ushort>{0x3c00, 0x0000});
}

TEST_CASE_FIXTURE(TopKFixture, "unsorted results are the same keys, and indices may be wide") {
  const BatchedTopK best(context, {.key_dtype = "float", .order = OutputOrder::unsorted, .index_dtype = "long"});
  for (const auto& [size, k] : {one_of_each_method()[2], one_of_each_method()[4]}) {
    const auto keys = random_keys<float>(size, 4);
    const TopKeys top = best(to_device(queue, keys), {.num_segments = 1, .segment_sizes = size, .k = k});
    const auto wide = top.indices.to_vector<cl_long>();
    const Ints expected = Best<float>(keys, {{0, size, k}}).indices;
    CHECK(std::multiset<cl_long>(wide.begin(), wide.end()) == std::multiset<cl_long>(expected.begin(), expected.end()));
    CHECK_SAME(top.keys, permuted(keys, Ints(wide.begin(), wide.end())));
    CHECK(top.counts.item<cl_long>() == static_cast<cl_long>(k));
  }
}

TEST_CASE_FIXTURE(TopKFixture, "sizes, k and the number of segments may be on the device, and are clamped") {
  const BatchedTopK best(context, floats);
  for (const Case& each : one_of_each_method()) {
    const auto [longest, most_k] = each;
    CAPTURE(each.k);
    const auto size = static_cast<cl_long>(longest);
    const auto k = static_cast<cl_short>(most_k);
    const std::vector<cl_long> sizes{size, -4, size / 2, 0, size + 9, 3, 1, size, size};
    const std::vector<cl_short> ks{k, k, static_cast<cl_short>(k + 5), 2, static_cast<cl_short>(k - 1), k, -1, k, k};
    std::vector<Stretch> segments;
    std::size_t end = 0;
    for (std::size_t row = 0; row < sizes.size(); ++row) {
      segments.push_back({end, static_cast<std::size_t>(std::clamp<cl_long>(sizes[row], 0, size)),
                          static_cast<std::size_t>(std::clamp<cl_short>(ks[row], 0, k))});
      end += static_cast<std::size_t>(std::max<cl_long>(sizes[row], 0));
    }
    segments[8] = {};       // Beyond the number of segments.
    segments[7].size -= 2;  // The keys end early.
    const auto keys = random_keys<float>(segments[7].start + segments[7].size, 5);
    std::vector<Affine> values;
    values.reserve(keys.size());
    for (cl_uint i = 0; i < keys.size(); ++i) values.push_back({i, ~i});
    const TopKeys top = best(offset_view(keys), {.num_segments = offset_view(std::vector<cl_uchar>{8}),
                                                 .segment_sizes = offset_view(sizes),
                                                 .k = offset_view(ks),
                                                 .max_segment_size = longest,
                                                 .max_k = most_k,
                                                 .values = offset_view(values),
                                                 .max_num_segments = sizes.size()});
    const Best<float> expected(keys, segments);
    expected.check(top);
    CHECK_SAME(expected.filled<Affine>(top.values), permuted(values, expected.flat));
  }
}

TEST_CASE_FIXTURE(TopKFixture, "segments lie back to back, at a stride or at given starts") {
  const BatchedTopK best(context, floats);
  const auto keys = random_keys<float>(100, 6);
  const Array x = offset_view(keys);
  Best<float>(keys, even_segments(4, 25, 3))
      .check(best(
          x, {.num_segments = 4, .segment_sizes = ints({25}), .k = ints({3}), .max_segment_size = 30, .max_k = 5}));
  Best<float>(keys, {{0, 20, 3}, {50, 20, 3}})
      .check(best(x, {.num_segments = 2, .segment_sizes = 50, .k = 9, .max_segment_size = 20, .max_k = 3}));
  Best<float>(keys, {{0, 60, 2}, {20, 60, 2}, {40, 60, 2}})
      .check(best(x, {.num_segments = 3, .segment_sizes = 60, .k = 2, .segment_stride = 20}));
  Best<float>(keys, {{70, 20, 4}, {}, {97, 3, 4}, {}, {0, 20, 4}})
      .check(best(x, {.num_segments = 5, .segment_sizes = 20, .k = 4, .segment_starts = ints({70, -1, 97, 101, 0})}));

  const Array huge = to_device(queue, std::vector<cl_ulong>{~0ULL, ~0ULL, ~0ULL, 5});
  for (const Array& sizes : {huge, huge.slice(0, 1)}) {
    Best<float>(keys, {{0, 10, 2}, {}, {}, {}})
        .check(best(x, {.num_segments = 4, .segment_sizes = sizes, .k = 2, .max_segment_size = 10}));
  }
  CHECK(best(x, {.num_segments = -2, .segment_sizes = 5, .k = 1}).counts.size() == 0);
  CHECK_SAME(best(x, {.num_segments = 2, .segment_sizes = -5, .k = 1}).counts, Ints{0, 0});
  CHECK_SAME(best(x, {.num_segments = 2, .segment_sizes = 5, .k = -1}).counts, Ints{0, 0});
}

TEST_CASE_FIXTURE(TopKFixture, "results go where the caller says, and nowhere else") {
  const BatchedTopK best(context, floats);
  for (const Case& each : one_of_each_method()) {
    const auto [size, k] = each;
    CAPTURE(each.k);
    const auto keys = random_keys<float>(4 * size, 7);
    const int width = static_cast<int>(k);
    const Array guarded = ints(Ints(2 * k + 4, -7));
    const TopKeys top = best(to_device(queue, keys), {.num_segments = 4,
                                                      .segment_sizes = size,
                                                      .k = k,
                                                      .output_starts = ints({width + 3, -1, 1, 9 * width}),
                                                      .out_indices = guarded.slice(1, 2 * k + 3),
                                                      .out_counts = offset_view(Ints(4))});
    const Ints found = Best<float>(keys, {{2 * size, size, k}, {0, size, k - 1}}).indices;
    Ints expected(guarded.size(), -7);
    std::copy_n(found.begin(), k, expected.begin() + 2);
    std::copy_n(found.begin() + width, k - 1, expected.begin() + width + 4);
    CHECK_SAME(guarded, expected);
    CHECK_SAME(top.counts, Ints{width - 1, 0, width, 0});
    CHECK(top.keys.size() == top.indices.size());
  }
}

TEST_CASE_FIXTURE(TopKFixture, "without indices, a large k takes no more memory than they would have") {
  const BatchedTopK best(context, {.key_dtype = "float", .with_indices = false});
  const std::size_t size = 3 * std::max<std::size_t>(largest_capacity(), 2048);
  const auto keys = random_keys<float>(size + 2, 12);
  const Array x = to_device(queue, keys);
  const Array starts = ints({0, 1, 2});
  const BatchedTopKCall packed{.num_segments = 3,
                               .segment_sizes = ints({1, 1, static_cast<int>(size)}),
                               .k = size,
                               .max_segment_size = size,
                               .segment_starts = starts,
                               .output_starts = starts,
                               .out_keys = empty<float>(queue, keys.size())};
  CHECK(best.scratch_bytes(x, packed) < x.size_bytes() * 3 / 2);
  CHECK_SAME(best(x, packed).keys, Best<float>(keys, {{0, 1, 1}, {1, 1, 1}, {2, size, size}}).keys);
}

TEST_CASE_FIXTURE(TopKFixture, "a key may be computed from the segment, the position and the flat index") {
  const BatchedTopK nearest(context, {.key_dtype = "int",
                                      .select = Select::smallest,
                                      .arguments = "const int* point, const int* query, const int* bias, int n",
                                      .key_expr = "(int)abs(point[j] - query[segment]) * n + bias[i]"});
  const Ints queries{-40, 900};
  for (const auto& [size, k] : {one_of_each_method()[2], one_of_each_method()[4]}) {
    const Ints points = random_values(size, 8, -1000, 1000);
    const Ints bias = random_values(2 * size, 9, 0, 2);
    Ints keys(2 * size);
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys[i] = std::abs(points[i % size] - queries[i / size]) * 2 + bias[i];
    Best<int>(keys, even_segments(2, size, k), {.select = Select::smallest})
        .check(nearest({.num_segments = 2, .segment_sizes = size, .k = k}, offset_view(points), ints(queries),
                       ints(bias), 2));
  }
  const Array two = ints(queries);
  const Array nine = ints(counting(9));
  CHECK_REFUSED("'point' has 2 elements", nearest({.num_segments = 1, .segment_sizes = 3, .k = 1}, two, two, nine, 1));
  CHECK_REFUSED("'query' has 2 elements", nearest({.num_segments = 3, .segment_sizes = 3, .k = 1}, nine, two, nine, 1));
  CHECK_REFUSED("'bias' has 9 elements, but the segments end at 10",
                nearest({.num_segments = 2, .segment_sizes = 5, .k = 1}, nine, two, nine, 1));
}

TEST_CASE_FIXTURE(TopKFixture, "a spec may fix or bound the size and k") {
  const auto keys = random_keys<float>(600, 10);
  const Array x = to_device(queue, keys);
  const BatchedTopK fixed(context, {.key_dtype = "float", .segment_size = 200, .k = 4});
  const auto builds = runtime.statistics().source_builds;
  Best<float>(keys, even_segments(3, 200, 4)).check(fixed(x, {.num_segments = 3}));
  CHECK(runtime.statistics().source_builds == builds);
  CHECK_REFUSED("k is 5, but the spec fixes it at 4", fixed(x, {.num_segments = 3, .k = 5}));

  CHECK_REFUSED("max_k is 3, but the spec fixes a value of 4", fixed(x, {.num_segments = 3, .max_k = 3}));
  CHECK_REFUSED("max_segment_size is 2, but",
                BatchedTopK(context, {.key_dtype = "int", .segment_size = 4, .max_segment_size = 2}));

  const BatchedTopK bounded(context, {.key_dtype = "float", .max_segment_size = 30, .max_k = 2});
  Best<float>(keys, {{0, 30, 2}, {100, 30, 1}})
      .check(bounded(x, {.num_segments = 2, .segment_sizes = ints({100}), .k = ints({7, 1})}));
}

TEST_CASE_FIXTURE(FreshContextFixture, "a top-k reads its sizes in stream order, on an out-of-order queue too") {
  const cl::CommandQueue loose = out_of_order_queue();
  const BatchedTopK best(context, {.key_dtype = "float"});
  const ElementwiseKernel set(context, {.arguments = "int* sizes", .operation = "sizes[i] = 1000 * (i + 1)"});
  const auto keys = random_keys<float>(3000, 11);
  const Array x = to_device(loose, keys);
  const Array sizes = to_device(loose, Ints{0, 0});
  cl::UserEvent gate(context);
  set({.wait_for = gate}, sizes);
  const TopKeys top = best(x, {.num_segments = 2, .segment_sizes = sizes, .k = 5, .max_segment_size = 2000});
  CHECK(!is_complete(top.event));
  gate.setStatus(CL_COMPLETE);
  Best<float>(keys, {{0, 1000, 5}, {1000, 2000, 5}}).check(top);
}

TEST_CASE_FIXTURE(TopKFixture, "a wrong top-k is refused with its cause") {
  CHECK_REFUSED("key_dtype is missing", BatchedTopK(context, {}));
  CHECK_REFUSED("keys of type float2 cannot", BatchedTopK(context, {.key_dtype = "float2"}));
  CHECK_REFUSED("key_expr is missing", BatchedTopK(context, {.key_dtype = "int", .arguments = "int* x"}));
  CHECK_REFUSED("'j' tells key_expr",
                BatchedTopK(context, {.key_dtype = "int", .arguments = "int j", .key_expr = "j"}));
  CHECK_REFUSED("too large for the index_dtype char",
                BatchedTopK(context, {.key_dtype = "int", .segment_size = 128, .index_dtype = "char"}));
  CHECK_FAILS(BuildError, "key_expr does not fit", BatchedTopK(context, {.key_dtype = "int", .key_expr = "j * 0.5f"}));

  const BatchedTopK best(context, floats);
  const Array x = zeros<float>(queue, 12);
  const Array three = ints({1, 2, 3});
  const auto launches = runtime.statistics().launches;
  const auto with = [&](const std::function<void(BatchedTopKCall&)>& change) {
    BatchedTopKCall call{.num_segments = 3, .segment_sizes = 4, .k = 1};
    change(call);
    return best(x, call);
  };
  CHECK_REFUSED("expected an array of float", best(three, {.num_segments = 1, .segment_sizes = 3, .k = 1}));
  CHECK_REFUSED("k is missing", with([](auto& call) { call.k = {}; }));
  CHECK_REFUSED("so max_k is needed", with([&](auto& call) { call.k = three; }));
  CHECK_REFUSED("'keys' has 12 elements, but the segments end at 15", with([](auto& call) { call.segment_sizes = 5; }));
  CHECK_REFUSED("values has 3 elements", with([&](auto& call) { call.values = three; }));
  CHECK_REFUSED("expected an array of integers", with([&](auto& call) { call.segment_starts = x; }));
  CHECK_REFUSED("output_starts has 2 elements", with([&](auto& call) { call.output_starts = three.slice(0, 2); }));
  CHECK_REFUSED("do not fit a 64-bit index", with([](auto& call) { call.segment_stride = INT64_MAX; }));
  CHECK_REFUSED("out_keys has 12 elements, but the results are 3 rows of 1",
                with([&](auto& call) { call.out_keys = x; }));
  CHECK_REFUSED("out_keys overlaps argument 'keys'", with([&](auto& call) { call.out_keys = x.slice(9, 12); }));
  CHECK_REFUSED("out_counts overlaps segment_starts",
                with([&](auto& call) { call.out_counts = call.segment_starts = three; }));
  CHECK_REFUSED("out_counts overlaps out_indices",
                with([&](auto& call) { call.out_counts = call.out_indices = three; }));
  CHECK_REFUSED("out_values is given, but values is not", with([&](auto& call) { call.out_values = three; }));
  CHECK(runtime.statistics().launches == launches);
}

TEST_SUITE_END();

}  // namespace clsplice::test
