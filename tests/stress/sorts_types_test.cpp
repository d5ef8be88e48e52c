// The sorts and the top-k by segments, for the types and settings that have programs of their own.
#include "algorithms/segmented_sort/policy.hpp"
#include "algorithms/segmented_sort/segmented_sort_support.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

struct SortTypesFixture : DeviceFixture {
  std::size_t longest = std::max<std::size_t>(8 * detail::pack_policy(target, sizeof(int)).tile_size(), 4096);
  Ints starts = starts_of_sizes(mixed_sizes(longest, 1), 5);
  std::size_t n = static_cast<std::size_t>(starts.back()) + 3;
  Lines lines = lines_from(starts, n);
  Segments segments = Segments::from_starts(ints(starts));

  template <class Key>
  void check_key_type(bool descending) const {
    const std::vector<Key> keys = random_keys<Key>(n, 2);
    const Array x = offset_view(keys);
    const Ints order = order_by_lines(keys, lines, descending);
    CHECK_SAME(sort(x, {.descending = descending, .segments = segments}).sorted, permuted(keys, order));
    CHECK_SAME(argsort(x, {.descending = !descending, .segments = segments}).indices,
               order_by_lines(keys, lines, !descending));
  }
};

}  // namespace

TEST_SUITE_BEGIN("properties");

TEST_CASE_FIXTURE(SortTypesFixture, "segments of narrow keys are sorted" * doctest::skip(!is_long_run())) {
  check_key_type<cl_char>(false);
  check_key_type<cl_ushort>(true);
}

TEST_CASE_FIXTURE(SortTypesFixture, "segments of wide keys are sorted" * doctest::skip(!is_long_run())) {
  check_key_type<cl_long>(false);
  check_key_type<double>(true);
}

TEST_CASE_FIXTURE(SortTypesFixture, "segments carry wide payloads and any index" * doctest::skip(!is_long_run())) {
  const std::vector<float> keys = random_keys<float>(n, 3);
  const Ints order = order_by_lines(keys, lines);
  std::vector<cl_int4> payloads;
  for (const int i : counting(n)) payloads.push_back({{i, -i, 3 * i, 7}});
  const RadixSort pairs(
      context,
      {.arguments = "const float* key, const int4* load", .key_expr = "key[i]", .sort_arg_names = {"key", "load"}});
  const std::vector<Array> sorted = pairs({.segments = segments}, offset_view(keys), offset_view(payloads)).sorted;
  CHECK_SAME(sorted[0], permuted(keys, order));
  CHECK_SAME(sorted[1], permuted(payloads, order));
  CHECK_SAME(argsort(offset_view(keys), {.index_dtype = "long", .segments = segments}).indices,
             std::vector<cl_long>(order.begin(), order.end()));

  const Ints places = order_by_lines(std::vector(keys.begin(), keys.begin() + 2000), lines_along(2, 200, 5),
                                     /*descending=*/false, /*counts_within=*/true);
  CHECK_SAME(argsort(offset_view(keys).first(2000).reshape({2, 200, 5}), {.index_dtype = "uchar", .axis = 1}).indices,
             std::vector<cl_uchar>(places.begin(), places.end()));
}

TEST_CASE_FIXTURE(SortTypesFixture, "lexsort takes keys of mixed types, and counts" * doctest::skip(!is_long_run())) {
  const std::vector<cl_uchar> first = random_values<cl_uchar>(n, 4, 0, 5);
  const std::vector<double> second = random_keys<double>(n, 5);
  const Ints by_second = stable_order(std::vector(second.begin(), second.end() - 9), /*descending=*/true);
  const Array count = ints({static_cast<int>(n) - 9});
  CHECK_SAME(lexsort({offset_view(first), offset_view(second).first(count)}, {.descending = {false, true}}).indices,
             permuted(by_second, stable_order(permuted(first, by_second))));
}

TEST_CASE_FIXTURE(SortTypesFixture, "top_k by segments serves every k" * doctest::skip(!is_long_run())) {
  const std::vector<float> keys = random_keys<float>(n, 6);
  const Array x = offset_view(keys);
  for (const std::size_t k : {1UL, 32UL, 33UL, 256UL, 257UL, 2049UL})
    CHECK_MESSAGE(has_top_of_lines(top_k(x, k, {.values = x, .segments = segments}), keys, lines, k), k);
}

TEST_CASE_FIXTURE(SortTypesFixture, "top_k along an axis serves every k" * doctest::skip(!is_long_run())) {
  for (const auto& [length, k] : {std::pair(7UL, 3UL), {1000, 9}, {9000, 200}, {9000, 2049}}) {
    const std::vector<float> keys = random_keys<float>(6 * length, 7);
    const Array grid = offset_view(keys).reshape({2, length, 3});
    const std::string label = "k = " + std::to_string(k);
    CHECK_MESSAGE(has_top_of_lines(top_k(grid, k, {.values = grid, .axis = 1}), keys, lines_along(2, length, 3), k, 3),
                  label);
  }
}

TEST_CASE_FIXTURE(SortTypesFixture, "a BatchedTopK computes keys by counted segments" * doctest::skip(!is_long_run())) {
  const Ints keys = random_values(n, 8, -5000, 5000);
  const BatchedTopK best(context, {.key_dtype = "int",
                                   .arguments = "const int* x, const int* starts",
                                   .key_expr = "x[i] + (int)(i - j - starts[segment])"});
  const std::size_t length = n / 2;
  Lines cut = lines_from(starts, length);
  std::fill(cut.end() - 20, cut.end(), Ints());
  const Segments fewer = Segments::from_starts(ints(starts).first(ints({static_cast<int>(starts.size()) - 20})));
  const Array x = ints(keys).first(ints({static_cast<int>(length)}));
  CHECK(has_top_of_lines(best({.k = 6, .segments = fewer}, x, ints(starts)), keys, cut, 6));
}

TEST_SUITE_END();

}  // namespace clsplice::test
