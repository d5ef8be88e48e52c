#include <climits>
#include <functional>

#include "algorithms/sort/policy.hpp"
#include "algorithms/sort/sort_support.hpp"

namespace clsplice::test {
namespace {

struct SortFixture : DeviceFixture {
  detail::Policy policy(std::size_t key_size, std::size_t payload_size) const {
    return detail::radix_policy(target, key_size, payload_size, sizeof(cl_uint), 0);
  }

  /// Long enough to be split into buckets on a CPU, and elsewhere to have several tiles in each share or portion.
  std::size_t long_length() const {
    if (target.strategy == Strategy::cpu) return 5 * policy(4, 4).items + 7;
    return target.device.is_cpu ? 9001 : 1'000'003;
  }

  template <class Key>
  RadixSort pair_sort(RadixSortSpec spec = {}) const {
    spec.arguments = "const K* key, const int* id";
    spec.key_expr = "key[i]";
    spec.sort_arg_names = {"key", "id"};
    spec.type_aliases = {{"K", dtype_of<Key>()}};
    return {context, spec};
  }

  template <class Key>
  void check_pairs(const RadixSort& by_key, const std::vector<Key>& keys, bool descending = false) const {
    const Array input = offset_view(keys);
    const std::vector<Array> sorted = by_key(input, offset_view(counting(keys.size()))).sorted;
    const Ints order = stable_order(keys, descending);
    CHECK_SAME(sorted.at(0), permuted(keys, order));
    CHECK_SAME(sorted.at(1), order);
    CHECK_SAME(input, keys);
  }

  template <class Key>
  void check_keys(const std::vector<Key>& keys, bool descending) const {
    CHECK_SAME(sort(offset_view(keys), {.descending = descending}).sorted,
               permuted(keys, stable_order(keys, descending)));
  }

  template <class Key>
  void check_type() const {
    CAPTURE(dtype_of<Key>().name());
    for (const bool descending : {false, true}) {
      for (const std::size_t n : {std::size_t{37}, std::size_t{700}, long_length()}) {
        CAPTURE(n);
        check_pairs(pair_sort<Key>({.descending = descending}), random_keys<Key>(n, 1), descending);
      }
    }
  }

  template <class Key>
  std::vector<Key> sorted_keys(const std::vector<Key>& keys, const RadixSortCall& call = {}) const {
    return pair_sort<Key>()(call, to_device(queue, keys), ints(counting(keys.size())))
        .sorted.at(0)
        .template to_vector<Key>();
  }
};

struct Wide {
  cl_int words[5];  // NOLINT(modernize-avoid-c-arrays): as OpenCL C has it.
};
CLSPLICE_STRUCT(Wide, words);

struct Colour {
  cl_uchar red, green, blue;
};
CLSPLICE_STRUCT(Colour, red, green, blue);

template <class T>
std::vector<T> random_bytes(std::size_t count, unsigned seed) {
  const auto bytes = random_values<cl_uchar>(count * sizeof(T), seed, 0, 255);
  std::vector<T> values(count);
  std::ranges::copy(std::as_bytes(std::span(bytes)), std::as_writable_bytes(std::span(values)).begin());
  return values;
}

}  // namespace

TEST_SUITE_BEGIN("sort");

TEST_CASE_FIXTURE(SortFixture, "a sort of pairs matches the host on both sides of each boundary") {
  const detail::Policy tuned = policy(4, 4);
  const std::size_t tile = tuned.tile_size();
  const std::size_t portion =
      target.strategy != Strategy::cpu && tuned.longest < 100'000 ? tuned.longest / tile * tile : 0;
  const RadixSort by_key = pair_sort<int>();
  for (const std::size_t n : lengths_around({3, std::max<std::size_t>(detail::few_keys_policy(target, 4).longest, 3),
                                             tile, 4 * tile, 9 * tile, std::max(portion, tile)})) {
    CAPTURE(n);
    check_pairs(by_key, random_keys<int>(n, 2));
  }
}

TEST_CASE_FIXTURE(SortFixture, "keys of each width sort by value, stably, either way, and keep their bits") {
  check_type<cl_char>();
  check_type<cl_uchar>();
  check_type<cl_int>();
  check_type<cl_uint>();
  check_type<cl_long>();
  check_type<cl_ulong>();
  check_type<float>();
  check_type<double>();
}

TEST_CASE_FIXTURE(SortFixture, "every 16-bit key finds its place, as a short and as a half") {
  std::vector<cl_ushort> bits(std::size_t{1} << 17);
  for (std::size_t i = 0; i < bits.size(); ++i) bits[i] = static_cast<cl_ushort>(i * 40503);
  const std::vector<cl_short> shorts(bits.begin(), bits.end());
  CHECK_SAME(sort(to_device(queue, shorts)).sorted, permuted(shorts, stable_order(shorts)));

  std::vector<float> values;
  for (const int half : bits) {
    const int exponent = half >> 10 & 31;
    const int fraction = half & 1023;
    float value = std::ldexp(static_cast<float>(exponent == 0 ? 2 * fraction : 1024 + fraction), exponent - 25);
    if (exponent == 31) value = fraction == 0 ? INFINITY : NAN;
    values.push_back(half >= 0x8000 ? -value : value);
  }
  const Array halves = empty(queue, "half", bits.size());
  halves.assign(bits);
  CHECK_SAME(sort(halves, {.descending = true}).sorted, permuted(bits, stable_order(values, /*descending=*/true)));
}

TEST_CASE_FIXTURE(SortFixture, "skewed, constant and ordered keys sort right") {
  const std::size_t n = long_length();
  const std::vector<cl_ulong> noise = random_keys<cl_ulong>(n, 3);
  using Pattern = std::function<cl_ulong(cl_ulong i, cl_ulong random)>;
  const std::map<std::string, Pattern> patterns{
      {"constant", [](cl_ulong, cl_ulong) { return 77; }},
      {"ascending", [](cl_ulong i, cl_ulong) { return i / 3; }},
      {"descending", [](cl_ulong i, cl_ulong) { return ~i; }},
      {"one outlier", [n](cl_ulong i, cl_ulong) { return i == n / 2 ? 0 : cl_ulong{1} << 60; }},
      {"few values", [](cl_ulong, cl_ulong random) { return random % 5; }},
      {"mostly zero", [](cl_ulong i, cl_ulong random) { return i % 10 == 0 ? random : 0; }},
      {"log-uniform", [](cl_ulong, cl_ulong random) { return random >> random % 64; }},
      {"one middle digit", [](cl_ulong, cl_ulong random) { return random & cl_ulong{0x1f} << 35; }},
      {"two far fields", [](cl_ulong, cl_ulong random) { return random & 0x8000'0000'0ff0'0000; }},
      {"tight clusters", [](cl_ulong, cl_ulong random) { return random & 0xfe00'0000'000f'ffff; }}};
  const RadixSort by_key = pair_sort<cl_ulong>();
  for (const auto& entry : patterns) {
    CAPTURE(entry.first);
    std::vector<cl_ulong> keys(n);
    for (std::size_t i = 0; i < n; ++i) keys[i] = entry.second(i, noise[i]);
    check_pairs(by_key, keys);
  }
}

TEST_CASE_FIXTURE(SortFixture, "keys alone sort right, however they crowd") {
  using Pattern = std::function<int(int i, int random)>;
  const std::map<std::string, Pattern> patterns{
      {"any", [](int, int random) { return random; }},
      {"dense", [](int, int random) { return random % 3000; }},
      {"just too sparse to count", [](int, int random) { return random % 40'000; }},
      {"log-uniform around zero", [](int, int random) { return random >> (random & 31); }},
      {"log-uniform below the top", [](int, int random) { return INT_MAX - ((random & INT_MAX) >> (random & 31)); }},
      {"groups of 8 to 23",
       [](int i, int random) { return i < 1 << 9 ? i / (8 + i / 32) << 22 | (random & 63) : random; }},
      {"tight clusters", [](int, int random) { return random & 0x7f00'00ff; }}};
  const std::size_t most_in_a_bucket = target.strategy == Strategy::cpu ? 4 * policy(4, 0).items : 999;
  for (const auto& entry : patterns) {
    CAPTURE(entry.first);
    for (const std::size_t n : lengths_around({16, 24, 32, 2000, most_in_a_bucket, long_length()})) {
      CAPTURE(n);
      Ints keys = random_values(n, 14, INT_MIN, INT_MAX);
      for (std::size_t i = 0; i < n; ++i) keys[i] = entry.second(static_cast<int>(i), keys[i]);
      check_keys(keys, /*descending=*/n % 4 == 2);
    }
  }
}

TEST_CASE_FIXTURE(SortFixture, "floats alone keep their bits, and their zeros and NaNs keep their order") {
  const auto any = random_keys<float>(long_length(), 15);
  for (const bool descending : {false, true}) {
    check_keys(any, descending);
    // Neighbouring floats, which are dense enough to count; around the zeros, the NaNs, and neither.
    for (const cl_uint middle : {0x0000'0000U, 0x7f80'0000U, 0xc000'0000U}) {
      for (const cl_uint spread : {9U, 90'000U}) {
        CAPTURE(middle);
        std::vector<float> keys;
        for (const cl_uint step : random_values(3000, 16, 0U, spread))
          keys.push_back(std::bit_cast<float>(middle == 0 ? step / 2 | step << 31U : middle - spread / 2 + step));
        check_keys(keys, descending);
      }
    }
  }
}

TEST_CASE_FIXTURE(SortFixture, "keys that are in order but for one fall are still sorted, wherever it lies") {
  const std::size_t n = long_length();
  Ints in_order = counting(n);
  for (int& key : in_order) key /= 3;
  CHECK_SAME(argsort(offset_view(in_order)).indices, counting(n));
  check_keys(std::vector<cl_short>(in_order.begin(), in_order.end()), /*descending=*/false);
  // A CPU's shares begin at multiples of 256.
  for (const std::size_t fall : {std::size_t{1}, std::size_t{256}, n / 512 * 256, (n / 512 + 1) * 256, n - 1}) {
    CAPTURE(fall);
    Ints keys = in_order;
    for (std::size_t i = fall; i < n; ++i) keys[i] -= 2;
    check_pairs(pair_sort<int>(), keys);
  }
}

TEST_CASE_FIXTURE(SortFixture, "key_bits means exactly that many low bits") {
  CHECK(sorted_keys(Ints{2, 1, 0, 3, 8, 4}, {.key_bits = 1}) == Ints{2, 0, 8, 4, 1, 3});
  const Ints keys = random_keys<int>(100'000, 4);
  for (const int bits : {0, 7, 12, 23, 31}) {
    CAPTURE(bits);
    Ints low = keys;
    for (int& key : low) key &= static_cast<int>((1U << bits) - 1);
    CHECK_SAME(sorted_keys(keys, {.key_bits = bits}), permuted(keys, stable_order(low)));
    CHECK_SAME(sort(ints(keys), {.key_bits = bits}).sorted, permuted(keys, stable_order(low)));
    CHECK_SAME(argsort(ints(keys), {.descending = true, .key_bits = bits}).indices,
               stable_order(low, /*descending=*/true));
  }
}

TEST_CASE_FIXTURE(SortFixture, "neither the digit width nor the sequential mode changes a result") {
  check_pairs(pair_sort<float>({.bits_at_a_time = 3}), random_keys<float>(long_length(), 5));
  check_pairs(pair_sort<float>({.bits_at_a_time = 64}), random_keys<float>(999, 6));
  check_pairs(pair_sort<float>({.descending = true, .sequential = true}), random_keys<float>(999, 7),
              /*descending=*/true);
}

TEST_CASE_FIXTURE(SortFixture, "a computed key orders arrays of any types, in the order that they are named") {
  const RadixSort by_rank(context,
                          {.arguments = "const Wide* wide, int* visits, const char* letter, int shift, const long* key",
                           .key_expr = "++visits[i], RANK(letter[i]) << shift",
                           .sort_arg_names = {"letter", "wide"},
                           .key_dtype = "long",
                           .index_dtype = "long",
                           .preamble = "#define RANK(c) key[c + 128]"});
  const auto table = random_values<cl_long>(256, 8, 0, 40);
  for (const std::size_t n : {std::size_t{0}, std::size_t{1}, std::size_t{300}, long_length()}) {
    for (const int shift : {0, 2, 30}) {  // The keys end in either of their two arrays.
      CAPTURE(n);
      const auto wide = random_bytes<Wide>(n, 9);
      const auto letters = random_bytes<cl_char>(n, 10);
      std::vector<cl_long> ranks;
      ranks.reserve(n);
      for (const cl_char letter : letters) ranks.push_back(table[static_cast<std::size_t>(letter + 128)]);
      const Array visits = zeros<int>(queue, n);
      const auto [sorted, event] = by_rank(offset_view(wide), visits, offset_view(letters), shift, offset_view(table));
      CHECK_SAME(sorted.at(0), permuted(letters, stable_order(ranks)));
      CHECK_SAME(sorted.at(1), permuted(wide, stable_order(ranks)));
      CHECK_SAME(visits, Ints(n, 1));
    }
  }
}

TEST_CASE_FIXTURE(SortFixture, "the documented sorts") {
  CHECK(sorted_keys(Ints{3, -1, 0, -5, 3}) == Ints{-5, -1, 0, 3, 3});
  CHECK(sorted_keys<float>({1.5, 1.25, 0.5, -2}) == std::vector<float>{-2, 0.5, 1.25, 1.5});
  CHECK(sorted_keys<float>({0.5, -1.5, 2, -0.25}) == std::vector<float>{-1.5, -0.25, 0.5, 2});
  CHECK(sorted_keys<cl_long>({cl_long{1} << 32, 1, 2}) == std::vector<cl_long>{1, 2, cl_long{1} << 32});
  CHECK_SAME(pair_sort<int>({.descending = true})(ints({1, 2, 1, 2}), ints({0, 1, 2, 3})).sorted.at(1),
             Ints{1, 3, 0, 2});
  const Array both = ints({9, 8, 7, 3, 1, 2});
  CHECK_SAME(pair_sort<int>()(both.slice(3, 6), both.slice(0, 3)).sorted.at(1), Ints{8, 7, 9});

  RadixSortSpec spec{.arguments = "int* value, int* key", .key_expr = "key[i]", .sort_arg_names = {"value"}};
  CHECK_SAME(RadixSort(context, spec)(ints({40, 10, 80, 20}), ints({4, 1, 8, 2, 0})).sorted.at(0),
             Ints{10, 20, 40, 80});
  spec.sort_arg_names = {"key", "value"};
  CHECK_SAME(RadixSort(context, spec)(ints({40, 10}), ints({4, 1})).sorted.at(0), Ints{1, 4});
}

TEST_CASE_FIXTURE(SortFixture, "KeyValueSorter groups values stably, and leaves keys out of range in no list") {
  const KeyValueSorter sorter(context);
  const auto [starts, lists, event] = sorter(ints({2, 0, 2, 0, 3}), ints({10, 11, 12, 13, 14}), 5);
  CHECK_SAME(starts, Ints{0, 2, 2, 4, 5, 5});
  CHECK_SAME(lists, Ints{11, 13, 10, 12, 14});
  CHECK_SAME(sorter(ints({}), ints({}), 2).starts, Ints{0, 0, 0});

  const Ints keys = random_values(long_length(), 11, -3, 1002);
  if (target.device.has(detail::Quirk::miscopies_narrow_structs)) return;
  const auto colours = random_bytes<Colour>(keys.size(), 12);
  const Grouped grouped = sorter(offset_view(keys), offset_view(colours), 1000);
  const Ints in_order = permuted(keys, stable_order(keys));
  Ints expected;
  for (int key = 0; key <= 1000; ++key)
    expected.push_back(static_cast<int>(std::ranges::lower_bound(in_order, key) - in_order.begin()));
  CHECK_SAME(grouped.starts, expected);
  CHECK_SAME(grouped.lists, permuted(colours, stable_order(keys)));
}

TEST_CASE_FIXTURE(SortFixture, "a sort keeps to its memory limit") {
  const std::size_t n = 200'000;
  std::size_t bytes = 0;
  const RadixSortCall call{
      .allocator = [&](std::size_t size) { return bytes += size, cl::Buffer(context, CL_MEM_READ_WRITE, size); }};
  const auto scratch_per_element = [&](const SortedArrays& result) {
    for (const Array& array : result.sorted) bytes -= array.size_bytes();
    return static_cast<double>(std::exchange(bytes, 0)) / static_cast<double>(n);
  };
  const Array keys = ints(random_keys<int>(n, 13));
  // The tiles with which a CPU tests onesweep are tiny, so their states weigh more.
  const double allowance = target.strategy != Strategy::cpu && target.device.is_cpu ? 1.2 : 1.1;
  CHECK(scratch_per_element(pair_sort<int>()(call, keys, keys)) <= 8 * allowance);
  const RadixSort three(context, {.arguments = "int* a, int* b, int* c",
                                  .key_expr = "-a[i]",
                                  .sort_arg_names = {"a", "b", "c"},
                                  .key_dtype = "int"});
  CHECK(scratch_per_element(three(call, keys, keys, keys)) <= 16);
  const Grouped grouped = KeyValueSorter(context)(keys, zeros<cl_float4>(queue, n), 1, {.allocator = call.allocator});
  CHECK(scratch_per_element({{grouped.starts, grouped.lists}, {}}) <= 16);
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("calls");

TEST_CASE_FIXTURE(SortFixture, "a wrong sort is refused with its cause") {
  const auto build = [&](const char* key_expr, const Names& names, const DType& key_dtype = {}) {
    return RadixSort(context, {.arguments = "long* wide, float* real, float2* pair, int step",
                               .key_expr = key_expr,
                               .sort_arg_names = names,
                               .key_dtype = key_dtype});
  };
  CHECK_REFUSED("keys of type float2 cannot be sorted", build("pair[i]", {"pair"}));
  CHECK_REFUSED("keys of type Hit cannot be sorted", build("wide[i] + 1", {"pair"}, dtype_of<Hit>()));
  CHECK_REFUSED("there is no array argument 'wid'", build("wide[i]", {"wid"}));
  CHECK_REFUSED("there is no array argument 'step'", build("wide[i]", {"step"}));
  CHECK_REFUSED("'real' is named twice", build("wide[i]", {"real", "real"}));
  CHECK_REFUSED("sort_arg_names is missing", build("wide[i]", {}));
  CHECK_REFUSED("key_dtype is missing", build("-wide[i]", {"wide"}));
  CHECK_REFUSED("the key_dtype uint cannot hold every long of 'wide'", build("wide[i]", {"wide"}, "uint"));
  CHECK_REFUSED("the key_dtype int cannot hold every float", build("real[i]", {"wide"}, "int"));
  CHECK_REFUSED("the key_dtype ulong cannot hold every long", build("wide[i]", {"wide"}, "ulong"));
  CHECK_FAILS(BuildError, "key_expr does not fit", build("wide[i] + 1", {"real"}, "int"));
  CHECK_FAILS(BuildError, "key_expr does not fit", build("-real[i]", {"real"}, "int"));
  CHECK_REFUSED("bits_at_a_time cannot be negative", pair_sort<int>({.bits_at_a_time = -1}));

  const Array ids = ints(counting(200));
  CHECK_REFUSED("'key' has 200 elements and 'id' has 2", pair_sort<int>()(ids, ints({1, 2})));
  CHECK_REFUSED("key_bits is 33, but a int has 32 bits", pair_sort<int>()({.key_bits = 33}, ids, ids));
  CHECK_REFUSED("float keys need all their bits", pair_sort<float>()({.key_bits = 31}, zeros<float>(queue, 200), ids));
  CHECK_REFUSED("the size 200 is too large for the index_dtype char",
                pair_sort<int>({.index_dtype = "char"})(ids, ids));
  CHECK_REFUSED("keys of type cfloat_t cannot be sorted", sort(zeros(queue, "cfloat_t", 3)));
  const KeyValueSorter sorter(context);
  CHECK_REFUSED("the keys must be integers, not float", sorter(zeros<float>(queue, 200), ids, 1));
  CHECK_REFUSED("too large for the starts_dtype char", sorter(ids, ids, 1, {.starts_dtype = "char"}));
  CHECK_REFUSED("there are 200 keys and 1 values", sorter(ids, ints({1}), 1));
  CHECK_SAME(ids, counting(200));
}

TEST_CASE_FIXTURE(SortFixture, "KeyValueSorter moves values of a type that only a preamble describes") {
  const ListOfListsBuilder builder(context, {.lists = {{"own", "Steps"}},
                                             .generate = R"(
      void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) { APPEND_own(((Steps){i, 7})); })",
                                             .preamble = "typedef struct { uint a, b; } Steps;"});
  const Array values = builder({.queue = queue}, 2).lists.at("own").lists;
  CHECK_SAME(KeyValueSorter(context)(ints({1, 0}), values, 2).lists, std::vector<Affine>{{1, 7}, {0, 7}});
}

TEST_CASE_FIXTURE(SortFixture, "a key may be converted, and argsort's indices have the type asked for") {
  const RadixSort as_unsigned(
      context, {.arguments = "int* x", .key_expr = "(uint)x[i]", .sort_arg_names = {"x"}, .key_dtype = "uint"});
  CHECK_SAME(as_unsigned(ints({3, -1, 0})).sorted.at(0), Ints{0, 3, -1});
  const RadixSort as_half(
      context, {.arguments = "int* x", .key_expr = "x[i] * 0.5f", .sort_arg_names = {"x"}, .key_dtype = "half"});
  CHECK_SAME(as_half(ints({4097, 4096, -7})).sorted.at(0), Ints{-7, 4097, 4096});
  CHECK_SAME(argsort(to_device(queue, std::vector{true, false, true}), {.index_dtype = "long"}).indices,
             std::vector<cl_long>{1, 0, 2});
}

TEST_SUITE_END();

}  // namespace clsplice::test
