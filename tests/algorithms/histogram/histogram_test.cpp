#include "algorithms/histogram/histogram_support.hpp"
#include "algorithms/histogram/policy.hpp"

namespace clsplice::test {
namespace {

struct HistogramFixture : DeviceFixture {
  detail::Policy policy = detail::histogram_policy(target);
  /// More tiles than there are shares on a CPU.
  std::size_t many = 11 * policy.tile_size() + 37;

  /// With copies, one window and several, and hashed; on a CPU, in windows.
  std::vector<std::size_t> bin_counts() const {
    if (target.strategy == Strategy::cpu) return {1, 256, 3000, 600'001};
    return {1, 256, policy.capacity, policy.capacity + 1, policy.capacity * policy.window + 1};
  }

  /// A third each uniform, skewed and all equal, with some outside.
  static Ints mixed_ids(std::size_t n, std::size_t bins) {
    Ints ids = random_values(n, 1, -2, static_cast<int>(bins) + 1);
    for (std::size_t i = n / 3; i < n; ++i) ids[i] = i < n / 3 * 2 ? ids[i] >> i % 20 : static_cast<int>(bins) - 1;
    return ids;
  }
};

}  // namespace

TEST_SUITE_BEGIN("histogram");

TEST_CASE_FIXTURE(HistogramFixture, "bincount matches the host for each kind of table, on both sides of a tile") {
  for (const std::size_t bins : bin_counts()) {
    for (const std::size_t n : lengths_around({32, policy.tile_size(), many})) {
      CAPTURE(bins);
      CAPTURE(n);
      const Ints ids = mixed_ids(n, bins);
      CHECK_SAME(bincount(offset_view(ids), bins).value, counts_by_bin(ids, bins));
    }
  }
}

TEST_CASE_FIXTURE(HistogramFixture, "each bin's float weights are summed at their own scale") {
  for (const std::size_t bins : bin_counts()) {
    CAPTURE(bins);
    const Ints ids = mixed_ids(many, bins);
    const Ints whole = random_values(many, 2, -(1 << 23), 1 << 23);
    std::vector<float> weights(many);  // Doubles hold their sums exactly.
    for (std::size_t i = 0; i < many; ++i)
      weights[i] = std::ldexp(static_cast<float>(whole[i]), (ids[i] + 2) % 9 * 28 - 149 + static_cast<int>(i % 7));
    CHECK_SAME(bincount(offset_view(ids), bins, {.weights = offset_view(weights)}).value,
               sums_by_bin<float, double>(ids, bins, weights));
  }
}

TEST_CASE_FIXTURE(HistogramFixture, "infinities and NaNs stay in their bins") {
  constexpr float most = std::numeric_limits<float>::max();
  const Array ids = ints({0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 6, 6, 9});
  const std::vector<float> weights{INFINITY, -1,   1,    -INFINITY, INFINITY, -INFINITY, NAN, 1,
                                   most,     most, most, most,      -most,    2,         -2,  NAN};
  std::vector<float> sums = bincount(ids, 8, {.weights = to_device(queue, weights)}).value.to_vector<float>();
  std::ranges::replace_if(
      sums, [](float sum) { return std::isnan(sum); }, 7.0F);
  CHECK_SAME(sums, std::vector<float>{INFINITY, -INFINITY, 7, 7, INFINITY, most, 0, 0});
}

TEST_CASE_FIXTURE(HistogramFixture, "a value beside an edge lands where exact arithmetic puts it") {
  for (const EvenBins& even : awkward_ranges()) {
    check_even_bins<float>(*this, even);
    check_even_bins<cl_long>(*this, even);
  }
}

TEST_CASE_FIXTURE(HistogramFixture, "edges may repeat, be infinite, be counted, and have another type") {
  const std::vector<double> edges{-HUGE_VAL, -1e300, -2.5, 0, 0.1, 0.1, 0.3, 1, 0x1p63, 1e300, HUGE_VAL};
  const EvenBins tenths{60, -3, 3};
  const std::vector<float> floats = tenths.hard_values<float>();
  const std::vector<cl_long> longs = tenths.hard_values<cl_long>();
  CHECK_SAME(histogram(offset_view(floats), offset_view(edges)).value, counts_between(floats, edges));
  CHECK_SAME(histogram(offset_view(longs), offset_view(edges)).value, counts_between(longs, edges));
  const std::vector<cl_char> narrow{-128, -1, 2, 127};
  CHECK_SAME(histogram(offset_view(floats), offset_view(narrow)).value, counts_between(floats, narrow));
  CHECK_SAME(histogram(offset_view(floats), offset_view(edges).first(ints({5}))).value,
             counts_between(floats, std::vector(edges.begin(), edges.begin() + 5)));
  CHECK_SAME(histogram(offset_view(floats), offset_view(edges).first(ints({0}))).value, Counts());
}

TEST_CASE_FIXTURE(HistogramFixture, "a kernel sums vectors of wide integers over a range, onto what is there") {
  const HistogramKernel moments(context, {.arguments = "const int* x, long big",
                                          .dtype = "long2",
                                          .bin_expr = "cell(x[i])",
                                          .weight_expr = "(long2)(big * x[i], -i)",
                                          .preamble = "long cell(int x) { return x == 1 ? 1L << 32 : x; }"});
  constexpr cl_long big = -0x123456789;
  for (const std::size_t bins : bin_counts()) {
    CAPTURE(bins);
    const Ints ids = mixed_ids(many, bins);
    std::vector<cl_long2> expected(bins);
    for (std::size_t i = 0; i < many; ++i) {
      const auto bin = static_cast<std::size_t>(ids[i]);
      if (bin >= bins || bin == 1) continue;
      // The largest totals wrap around.
      expected[bin].s[0] =
          static_cast<cl_long>(static_cast<cl_ulong>(expected[bin].s[0]) + static_cast<cl_ulong>(big * ids[i]));
      expected[bin].s[1] -= static_cast<cl_long>(i);
    }
    const Array x = offset_view(ids);
    const Array out = offset_view(std::vector<cl_long2>(bins, {{5, 5}}));
    moments({.bins = bins, .out = out, .range = Range(0, 99)}, x, big);
    moments({.out = out, .accumulate = true, .range = Range(99, many)}, x, big);
    CHECK_SAME(out, expected);
  }
}

TEST_CASE_FIXTURE(HistogramFixture, "a captured histogram follows its count, with the bits of the plain call") {
  const Array ids = offset_view(mixed_ids(many, 100));
  const Array weights = offset_view(random_values(many, 3, -1.0F, 1.0F));
  const Array count = ints({0});
  Array sums;
  const Graph graph = capture(queue, [&] { sums = bincount(ids, 100, {.weights = weights.first(count)}).value; });
  for (const std::size_t n : {many, std::size_t{0}, std::size_t{1}, 3 * policy.tile_size() + 1}) {
    CAPTURE(n);
    count.assign(Ints{static_cast<int>(n)});
    graph();
    CHECK_SAME(sums, bincount(ids.first(n), 100, {.weights = weights.first(n)}).value.to_vector<float>());
  }
}

TEST_CASE_FIXTURE(HistogramFixture, "a wrong histogram is refused with its cause") {
  const Array ids = ints({1, 2, 3});
  const Array x = zeros<float>(queue, 3);
  const Array counts = zeros<cl_uint>(queue, 3);
  CHECK_REFUSED("an array of integers", bincount(x, 4));
  CHECK_REFUSED("at least one bin", bincount(ids, 0));
  CHECK_REFUSED("bins must be from 1 to", bincount(ids, 1UL << 31));
  CHECK_REFUSED("3 elements and 2 weights", bincount(ids, 4, {.weights = x.first(2)}));
  CHECK_REFUSED("out has 3 elements, and there are 4 bins", bincount(ids, 4, {.out = counts}));
  CHECK_REFUSED("expected an array of uint", bincount(ids, 3, {.out = x}));
  CHECK_REFUSED("overlaps the argument 'weights'", bincount(ids, 3, {.weights = x, .out = x}));
  CHECK_REFUSED("needs an out", bincount(ids, 3, {.accumulate = true}));
  CHECK_REFUSED("low must be below high", histogram(x, 4, 1, 1));
  CHECK_REFUSED("both finite", histogram(x, 4, 0, INFINITY));
  CHECK_REFUSED("needs 2 edges", histogram(x, x.first(1)));
  CHECK_REFUSED("real numbers", histogram(empty<cl_float2>(queue, 1), 4, 0, 1));
  CHECK_REFUSED("bin_expr is missing", HistogramKernel(context, {.arguments = "const int* x"}));
  CHECK_REFUSED("weights of type Hit", HistogramKernel(context, {.dtype = dtype_of<Hit>(), .bin_expr = "0"}));
}

TEST_SUITE_END();

}  // namespace clsplice::test
