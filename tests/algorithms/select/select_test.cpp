#include <cmath>
#include <complex>
#include <limits>

#include "algorithms/select/policy.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

struct SelectFixture : DeviceFixture {
  /// Both sides of a word of bits, a tile, and of more tiles than there are shares or places in the look-back window.
  std::vector<std::size_t> lengths(const DType& dtype) const {
    const detail::Policy policy = detail::select_policy(target, dtype);
    const std::size_t many =
        target.strategy == Strategy::cpu ? 11 : std::max<std::size_t>(131, policy.groups(1 << 30, target.device) + 3);
    return lengths_around({64, policy.tile_size(), 2 * policy.tile_size(), many * policy.tile_size()});
  }

  template <class T = int>
  static std::vector<T> kept(const Selected& selected) {
    return selected.out.slice(0, selected.count.item<int>()).to_vector<T>();
  }
};

template <class T, class Keep>
std::vector<T> filtered(const std::vector<T>& values, Keep keep) {
  std::vector<T> result;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (keep(i)) result.push_back(values[i]);
  }
  return result;
}

struct Sample {
  cl_short tag[3];  // NOLINT(modernize-avoid-c-arrays): as OpenCL C has it.
  cl_uchar2 pair;
};
CLSPLICE_STRUCT(Sample, tag, pair);

}  // namespace

TEST_SUITE_BEGIN("select");

TEST_CASE_FIXTURE(SelectFixture, "a partition matches the host on both sides of each boundary") {
  for (const std::size_t n : lengths("int")) {
    const Ints values = random_values(n, 1, 0, 999);
    const Array ary = offset_view(values);
    for (const int limit : {0, 10, 500, 1000}) {
      CAPTURE(n);
      CAPTURE(limit);
      const auto [yes, no, count, event] = partition(ary, "ary[i] < limit", {.extra_args = {{"limit", limit}}});
      const Ints expected = filtered(values, [&](std::size_t i) { return values[i] < limit; });
      REQUIRE(count.item<int>() == expected.size());
      CHECK_SAME(yes.slice(0, expected.size()), expected);
      CHECK_SAME(no.slice(0, n - expected.size()), filtered(values, [&](std::size_t i) { return values[i] >= limit; }));
    }
  }
}

TEST_CASE_FIXTURE(SelectFixture, "copy_if sees i, N, arrays and a preamble, and tests each index once") {
  for (const std::size_t n : lengths("int")) {
    CAPTURE(n);
    const Ints values = random_values(n, 2, -50, 50);
    const Ints marks = random_values(n, 3, 0, 3);
    const Array count = zeros<int>(queue, n);
    const Selected selected =
        copy_if(offset_view(values), "++count[i], picks(ary[i], mark[i]) || i == N - STEP  // Non-zero is true.",
                {.extra_args = {{"mark", offset_view(marks)}, {"count", count}},
                 .index_dtype = "long",
                 .preamble = "int picks(int value, int mark) { return value & mark; }",
                 .options = "-DSTEP=2"});
    const Ints expected = filtered(values, [&](std::size_t i) { return (values[i] & marks[i]) != 0 || i + 2 == n; });
    REQUIRE(selected.count.item<cl_long>() == expected.size());
    CHECK_SAME(selected.out.slice(0, expected.size()), expected);
    CHECK_SAME(count, Ints(n, 1));
  }
}

TEST_CASE_FIXTURE(SelectFixture, "unique compares with the input element before, in that order") {
  CHECK(kept(unique(ints({1, 2, 3, 5, 6}), "b-a==1")) == Ints{1, 5});
  for (const std::size_t n : lengths("int")) {
    CAPTURE(n);
    const Ints values = random_values(n, 4, 0, 2);
    CHECK_SAME(kept(unique(offset_view(values), "b-a==1")),
               filtered(values, [&](std::size_t i) { return i == 0 || values[i] - values[i - 1] != 1; }));
  }
}

TEST_CASE_FIXTURE(SelectFixture, "the documented selections") {
  CHECK(kept(copy_if(ints({9, 8, 3, 1, 4}).slice(2, 5), "ary[i]>2")) == Ints{3, 4});
  CHECK(kept(remove_if(ints({3, 1, 4, 2, 5}), "ary[i] % 2 * 0.5f")) == Ints{4, 2});
  const auto [odd, even, count, event] = partition(ints({3, 1, 4, 2, 5}), "ary[i]%2");
  CHECK(count.item<int>() == 3);
  CHECK_SAME(odd.slice(0, 3), Ints{3, 1, 5});
  CHECK_SAME(even.slice(0, 2), Ints{4, 2});
  CHECK(kept(unique(ints({1, 1, 2, 2, 1, 3, 3}))) == Ints{1, 2, 1, 3});
  CHECK(kept(unique(ints({1, 1, 2, 2, 9, 9}), "a<5 ? a==b : 0")) == Ints{1, 2, 9, 9});
  const float nan = std::numeric_limits<float>::quiet_NaN();
  CHECK_SAME(kept<float>(unique(to_device(queue, std::vector{nan, nan, 0.0F, -0.0F}))), std::vector{nan, nan, 0.0F});
}

TEST_CASE_FIXTURE(SelectFixture, "structs are selected whole, and unique compares every member") {
  if (target.device.has(detail::Quirk::miscopies_narrow_structs)) return;
  const std::size_t n = lengths(dtype_of<Sample>()).back() / 8;
  const Ints changes = random_values(n, 5, 0, 9);
  std::vector<Sample> samples(n);
  for (std::size_t i = 1; i < n; ++i) {
    samples[i] = samples[i - 1];
    if (changes[i] < 3) ++samples[i].tag[changes[i]];
    if (changes[i] == 3 || changes[i] == 4) ++samples[i].pair.s[changes[i] - 3];
  }
  CHECK_SAME(kept<Sample>(unique(offset_view(samples))),
             filtered(samples, [&](std::size_t i) { return i == 0 || changes[i] < 5; }));
}

TEST_CASE_FIXTURE(SelectFixture, "halves and complex numbers are compared by value") {
  const Array halves = empty(queue, "half", 5);
  halves.assign(std::vector<std::uint16_t>{0x3c00, 0x3c00, 0x8000, 0x0000, 0x7e01});
  CHECK(kept<std::uint16_t>(unique(halves)) == std::vector<std::uint16_t>{0x3c00, 0x8000, 0x7e01});
  using Complex = std::complex<float>;
  const std::vector<Complex> numbers{{1, 2}, {1, 2}, {1, 3}, {0, 3}};
  CHECK(kept<Complex>(unique(to_device(queue, numbers))) == std::vector<Complex>{{1, 2}, {1, 3}, {0, 3}});
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("calls");

TEST_CASE_FIXTURE(FreshContextFixture, "a repeated selection builds nothing, unless a header has changed") {
  const Array ary = to_device(queue, counting(10));
  const auto above = [&](auto limit) {
    return copy_if(ary, "ary[i] > limit", {.extra_args = {{"limit", limit}}}).count.template item<int>();
  };
  CHECK(above(2) == 7);
  const Statistics before = runtime.statistics();
  CHECK(above(6) == 3);
  CHECK(above(true) == 8);
  CHECK(runtime.statistics().source_builds == before.source_builds);
  CHECK(runtime.statistics().memory_hits == before.memory_hits);

  const TemporaryFolder folder;
  for (const int limit : {3, 3, 5}) {
    folder.write("limit.h", "#define LIMIT " + std::to_string(limit));
    const SelectCall call{.preamble = "#include \"limit.h\"", .options = "-I" + folder.path.string()};
    CHECK(copy_if(ary, "ary[i] < LIMIT", call).count.item<int>() == limit);
  }
  CHECK(runtime.statistics().source_builds == before.source_builds + 2);
}

TEST_CASE_FIXTURE(DeviceFixture, "a wrong selection is refused with its cause") {
  const Array ary = ints(counting(200));
  CHECK_REFUSED("the size 200 is too large for the index_dtype char", copy_if(ary, "1", {.index_dtype = "char"}));
  CHECK_REFUSED("index_dtype must be an integer type", copy_if(ary, "1", {.index_dtype = "float"}));
  CHECK_REFUSED("predicate is missing", remove_if(ary, " "));
  CHECK_REFUSED("extra_args: 'x, int y'", copy_if(ary, "1", {.extra_args = {{"x, int y", 1}}}));
  CHECK_REFUSED("ary", copy_if(ary, "1", {.extra_args = {{"ary", 1}}}));
  CHECK_REFUSED("'flag' has 3 elements", copy_if(ary, "flag[i]", {.extra_args = {{"flag", ints({1, 0, 1})}}}));
  CHECK_REFUSED("null", unique(Array()));
  CHECK_FAILS(BuildError, "is_equal_expr, line 1", unique(ary, "a == c"));
}

TEST_SUITE_END();

}  // namespace clsplice::test
