#include "algorithms/scan/scan_support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("scan-segments");

TEST_CASE_FIXTURE(ScanFixture, "the operator resets the sum or lets it run on, and the debug scan agrees") {
  // Lane x resets, and lane y does not.
  const ScanSpec spec{
      .arguments = "const int* values, const int* starts, int* out",
      .dtype = "int2",
      .input_expr = "values[i]",
      .scan_expr = "(int2)(across_seg_boundary ? b.x : a.x + b.x, a.y + b.y)",
      .neutral = "0",
      .output_statement =
          "out[i] = item.x; out[N + i] = prev_item.x; out[2 * N + i] = item.y; out[3 * N + i] = prev_item.y",
      .is_segment_start_expr = "starts[i]"};
  for (const GenericScanKernel& scan :
       std::vector<GenericScanKernel>{{context, spec}, GenericDebugScanKernel(context, spec)}) {
    const Array out = zeros<int>(queue, 24);
    scan(ints({1, 2, 3, 4, 5, 6}), ints({0, 0, 1, 0, 1, 1}), out);
    CHECK_SAME(out.slice(0, 6), Ints{1, 3, 3, 7, 5, 6});
    CHECK_SAME(out.slice(6, 12), Ints{0, 1, 0, 3, 0, 0});
    CHECK_SAME(out.slice(12, 18), Ints{1, 3, 6, 10, 15, 21});
    CHECK_SAME(out.slice(18, 24), Ints{0, 1, 0, 6, 0, 0});
  }
}

TEST_CASE_FIXTURE(ScanFixture, "segments of any density match the host at every boundary, on every path") {
  const GenericScanKernel scan(context, {.arguments = "const Affine* x, uint period, Affine* items, Affine* previous",
                                         .dtype = "Affine",
                                         .input_expr = "x[i]",
                                         .scan_expr = std::string("across_seg_boundary ? b : ") + compose_expr,
                                         .neutral = "{1, 0}",
                                         .output_statement = "items[i] = item; previous[i] = prev_item",
                                         .is_segment_start_expr = "a.shift % period == 0"});
  const auto tile = static_cast<cl_uint>(scan_policy(target, "Affine", true).tile_size());
  for (const std::size_t n : lengths("Affine", true)) {
    for (const cl_uint period : {1U, 7U, 2 * tile + 1, ~0U}) {
      CAPTURE(n);
      CAPTURE(period);
      std::vector<Affine> maps = random_maps(n + detail::scan_edge + 1);
      std::vector<Affine> expected_items;
      std::vector<Affine> expected_previous;
      for (std::size_t i = 0; i < n; ++i) {
        expected_previous.push_back(i == 0 || maps[i].shift % period == 0 ? identity : expected_items.back());
        expected_items.push_back(compose(expected_previous.back(), maps[i]));
      }
      for (const std::size_t distance : {std::size_t{0}, std::size_t{1}, detail::scan_edge + 1}) {
        const Array memory = offset_view(maps);
        const Array previous = empty<Affine>(queue, n);
        scan({.size = n}, memory, period, memory.slice(distance, n + distance), previous);
        if (n > distance) CHECK(path() == path_at(distance));
        CHECK_SAME(memory.slice(distance, n + distance), expected_items);
        CHECK_SAME(previous, expected_previous);
      }
    }
  }
}

TEST_CASE_FIXTURE(ScanFixture, "the start expression sees the fetches, and an array called a") {
  ScanSpec spec = int_sum("const long* a, int* out", "1", "out[i] = item");
  spec.scan_expr = "across_seg_boundary ? b : a + b";
  spec.is_segment_start_expr = "HERE - before";  // True also where only its upper half is not zero.
  spec.preamble = "#define HERE a[i]";
  spec.input_fetch_exprs = {{"before", "a", -1}};
  const Array out = zeros<int>(queue, 5);
  GenericScanKernel(context, spec)(to_device(queue, std::vector<cl_long>{0, 0, 1L << 32, 1L << 32, 1L << 32}), out);
  CHECK_SAME(out, Ints{1, 2, 1, 2, 3});

  spec.output_statement = "out[i] = last_item";
  CHECK_REFUSED("a segmented scan has no last_item", GenericScanKernel(context, spec));
}

TEST_SUITE_END();
}  // namespace clsplice::test
