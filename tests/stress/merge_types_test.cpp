// The algorithms that compare keys, on every kind of key.
#include "algorithms/merge/merge_support.hpp"
#include "algorithms/merge_sort/merge_sort.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

template <std::size_t Size>
struct BytesKey {
  cl_uchar bytes[Size];  // NOLINT(modernize-avoid-c-arrays)
  friend bool operator<(const BytesKey& a, const BytesKey& b) { return a.bytes[Size - 1] < b.bytes[Size - 1]; }
};
using Bytes3Key = BytesKey<3>;
using Bytes12Key = BytesKey<12>;
using Bytes2000Key = BytesKey<2000>;
CLSPLICE_STRUCT(Bytes3Key, bytes);
CLSPLICE_STRUCT(Bytes12Key, bytes);
CLSPLICE_STRUCT(Bytes2000Key, bytes);

template <class T>
std::vector<T> keys_of_any_bits(std::size_t count, unsigned seed) {
  if constexpr (std::is_floating_point_v<T>) return odd_floats<T>(count, seed);
  const std::vector<cl_uchar> bytes = random_values<cl_uchar>(count * sizeof(T), seed, 0, 255);
  std::vector<T> keys(count);
  std::memcpy(keys.data(), bytes.data(), bytes.size());
  return keys;
}

}  // namespace

TEST_SUITE_BEGIN("properties");

TEST_CASE_TEMPLATE("keys of every kind are sorted, merged, searched, intersected and joined", T, cl_char, cl_ushort,
                   cl_long, cl_ulong, float, double, Bytes3Key, Bytes12Key, Bytes2000Key) {
  if (!is_long_run()) return;
  const OrderFixture on;
  if (sizeof(T) == 3 && on.target.device.has(detail::Quirk::miscopies_narrow_structs)) return;
  const Snippet less = std::is_class_v<T> ? "a.bytes[sizeof a - 1] < b.bytes[sizeof b - 1]" : "";
  const std::size_t size =
      std::min<std::size_t>(3 * on.tile_of(detail::merge_sort_table, sizeof(T)) + 5, 20'000'000 / sizeof(T));
  const std::vector<T> given = keys_of_any_bits<T>(size, 1);
  const std::vector<T> a = stably_sorted(given);
  const std::vector<T> b = stably_sorted(keys_of_any_bits<T>(size / 2, 2));
  const Array unsorted = on.offset_view(given);
  const Array left = on.offset_view(a);
  const Array right = on.counted(b, 9);

  const MergeSort sorter(on.context, {.dtype = dtype_of<T>(), .less_expr = less, .index_dtype = "long"});
  const auto [sorted, values, event] = sorter({.values = unsorted}, unsorted);
  CHECK_SAME(sorted, a);
  CHECK_SAME(values, a);
  CHECK_SAME(merge(left, right, {.a_values = left, .b_values = right, .less_expr = less}).values,
             stably_sorted(concatenated(a, b)));
  CHECK_SAME(upper_bound(right, unsorted, {.less_expr = less}).indices, bounds_on_host(b, given, true));
  CHECK_SAME(set_intersection(left, right, {.less_expr = less, .index_dtype = "ulong"}).kept(),
             set_on_host(set_intersection, a, b));
  const Joined pairs = inner_join(left, right, {.capacity = 99'999, .less_expr = less});
  CHECK_SAME(pairs.left, join_on_host(a, b, 99'999).first);
  CHECK_SAME(pairs.right, join_on_host(a, b, 99'999).second);
}

TEST_CASE_FIXTURE(OrderFixture, "halves, bools and a preamble's types are sorted by comparison") {
  if (!is_long_run()) return;
  using Bits = std::vector<cl_ushort>;
  const Array halves = empty(queue, "half", 5);
  halves.assign(Bits{0x7e00, 0x3c00, 0x0000, 0x8000, 0xc000});  // NaN, 1, 0, -0, -2.
  CHECK_SAME(MergeSort(context, {.dtype = "half"})(halves).sorted, Bits{0xc000, 0x0000, 0x8000, 0x3c00, 0x7e00});
  CHECK_SAME(MergeSort(context, {.dtype = "half", .less_expr = "a > b"})(halves.slice(1, 5)).sorted,
             Bits{0x3c00, 0x0000, 0x8000, 0xc000});
  const Array flags = to_device(queue, std::vector{true, false, true});
  CHECK_SAME(MergeSort(context, {.dtype = "bool"})(flags).sorted, std::vector<cl_uchar>{0, 1, 1});
  CHECK_SAME(MergeSort(context, {.dtype = "bool", .less_expr = "a > b"})(flags).sorted, std::vector<cl_uchar>{1, 1, 0});
  const MergeSort own(
      context, {.dtype = "Own", .less_expr = "a.key < b.key", .preamble = "typedef struct { int key, tag; } Own;"});
  const std::vector<Tagged> records = records_of<Tagged>({2, 1, 2, 0});
  CHECK_SAME(own(offset_view(records)).sorted, stably_sorted(records));
}

TEST_CASE_FIXTURE(OrderFixture, "no snippet makes a merge sort lose a key") {
  if (!is_long_run()) return;
  const MergeSort at_random(
      context, {.dtype = "int", .less_expr = "(uint)(a * 31 + b) * 2654435761u <= limit", .arguments = "uint limit"});
  const Ints keys = counting(9 * tile_of(detail::merge_sort_table, sizeof(int)) + 1);
  for (const cl_uint limit : {0U, 1U << 20, 1U << 31, UINT_MAX})
    CHECK_SAME(stably_sorted(at_random(ints(keys), limit).sorted.to_vector<int>()), keys);
}

TEST_CASE_FIXTURE(OrderFixture, "a join counts in narrow and wide types") {
  if (!is_long_run()) return;
  const Array same = ints(Ints(100));
  const Joined narrow = inner_join(same, same, {.capacity = 3, .index_dtype = "char"});
  CHECK(narrow.left.count().item<cl_char>() == 127);
  CHECK_SAME(narrow.right, std::vector<cl_char>{0, 1, 2});
  const Array many = ints(Ints(70'000));
  CHECK(inner_join(many, many, {.capacity = 3, .index_dtype = "long"}).left.count().item<cl_long>() == 4'900'000'000);
}

TEST_SUITE_END();

}  // namespace clsplice::test
