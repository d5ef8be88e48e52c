// A float's neutral is seldom exact, so no result that has an element may depend on it.
#include "algorithms/scan/scan_support.hpp"

namespace clsplice::test {

TEST_SUITE_BEGIN("shortcuts");

TEST_CASE_FIXTURE(ScanFixture, "sums of negative zeros are negative") {
  CHECK_SAME(cumsum(to_device(queue, std::vector{-0.0F, -0.0F, 1.0F})).value, std::vector{-0.0F, -0.0F, 1.0F});
  for (const std::size_t n : lengths("float")) {
    CAPTURE(n);
    const std::vector<float> values(n, -0.0F);
    const Array x = to_device(queue, values);
    CHECK_SAME(cumsum(x).value, values);
    CHECK_SAME(sum(x).value, std::vector{n > 0 ? -0.0F : 0.0F});
  }
}

// The neutral here is no identity at all, so that any use of it shows.
TEST_CASE_FIXTURE(ScanFixture, "a segmented scan of floats gives the neutral only as a prev_item") {
  const GenericScanKernel scan(context, {.arguments = "float* items, float* before",
                                         .dtype = "float",
                                         .input_expr = "1",
                                         .scan_expr = "across_seg_boundary ? b : a + b",
                                         .neutral = "0.5f",
                                         .output_statement = "items[i] = item; before[i] = prev_item",
                                         .is_segment_start_expr = "i > 0 && i % 40001 == 0"});
  for (const std::size_t n : lengths("float", /*is_segmented=*/true)) {
    CAPTURE(n);
    std::vector<float> expected;
    std::vector<float> expected_before;
    for (std::size_t i = 0; i < n; ++i) {
      expected.push_back(static_cast<float>(i % 40001 + 1));
      expected_before.push_back(i % 40001 == 0 ? 0.5F : expected[i - 1]);
    }
    const Array items = empty<float>(queue, n);
    const Array before = empty<float>(queue, n);
    scan(items, before);
    CHECK_SAME(items, expected);
    CHECK_SAME(before, expected_before);
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "a reduction of floats gives the neutral only for an empty range") {
  const ReductionKernel count(context, {.arguments = "const uchar* x",
                                        .dtype = "float2",
                                        .map_expr = "(float2)(x[i])",
                                        .reduce_expr = "a + b",
                                        .neutral = "0.5f"});
  const detail::Policy policy = reduce_policy(target, "float2", sizeof(int));
  const std::size_t tile = policy.tile_size();
  for (const std::size_t n :
       lengths_around({9, 32, policy.group_size + 1, tile, 3 * tile, 4 * tile, 16 * tile, 70 * tile})) {
    CAPTURE(n);
    const Array x = to_device(queue, std::vector<cl_uchar>(n, 1));
    for (const std::size_t step : {1U, 3U}) {
      const std::size_t terms = (n + step - 1) / step;
      const float expected = n > 0 ? static_cast<float>(terms) : 0.5F;
      CHECK_SAME(count({.range = Range{0, n, step}}, x).value, std::vector<cl_float2>{{{expected, expected}}});
    }
  }
}

TEST_SUITE_END();
}  // namespace clsplice::test
