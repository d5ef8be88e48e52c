#include "algorithms/scan/scan_support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("scan-staging");

TEST_CASE_FIXTURE(ScanFixture, "an output one place on does not disturb the input") {
  const GenericScanKernel scan(context, int_sum("int* ary", "ary[i]", "ary[i + 1] = item;"));
  for (const Ints& values : {Ints{1, 2, 3, 4, 99}, random_values(long_length(), 1, -9, 9)}) {
    const Array ary = ints(values);
    scan({.size = values.size() - 1}, ary);
    CHECK(contains(last_log, "may write elements of 'ary' that another index reads"));
    CHECK_SAME(ary, shifted(running_sums(values), values[0]));
  }
}

TEST_CASE_FIXTURE(ScanFixture, "a reversed input, hidden in a macro, is read before it is overwritten") {
  ScanSpec spec = int_sum("int* x", "MIRRORED", "x[i] = item + TOTAL - last_item");
  spec.preamble = "#define MIRRORED x[N - 1 - i]\n#define TOTAL last_item\n#define tile 0\n#define carry 0";
  const GenericScanKernel scan(context, spec);
  for (const Ints& values : {Ints{1, 2, 3}, random_values(long_length(), 2, -9, 9)}) {
    const Array x = ints(values);
    scan(x);
    CHECK(path() == "staged");
    CHECK_SAME(x, running_sums({values.rbegin(), values.rend()}));
  }
}

TEST_CASE_FIXTURE(ScanFixture, "an input with side effects runs once for each index, before any output") {
  const GenericScanKernel scan(
      context, int_sum("int* out, int* noted, int* counts", "(atomic_inc(counts), noted[i] = i % 5)",
                       "out[i] = item + noted[N - 1 - i] + counts[0] - last_item; atomic_inc(counts + 1)"));
  for (const std::size_t n : {std::size_t{1}, std::size_t{70}, long_length()}) {
    const int length = static_cast<int>(n);
    Ints noted = counting(n);
    for (int& value : noted) value %= 5;
    const Ints sums = running_sums(noted);
    Ints expected(n);
    for (std::size_t i = 0; i < n; ++i) expected[i] = sums[i] + noted[n - 1 - i] + length - sums.back();
    const Array out = zeros<int>(queue, n);
    const Array counts = zeros<int>(queue, 2);
    scan(out, zeros<int>(queue, n), counts);
    CHECK_SAME(out, expected);
    CHECK_SAME(counts, Ints{length, length});
  }
}

TEST_CASE_FIXTURE(ScanFixture, "an operator and a neutral that read what the output writes see the old values") {
  const GenericScanKernel argmax(context, {.arguments = "int* x, int* none",
                                           .dtype = "int",
                                           .input_expr = "i",
                                           .scan_expr = "a < 0 ? b : b < 0 ? a : x[b] > x[a] ? b : a",
                                           .neutral = "none[0]",
                                           .output_statement = "if (i == N - 1) none[0] = 5; x[i] = prev_item"});
  const Ints values = random_values(long_length(), 3, 0, 1'000'000);
  Ints expected = counting(values.size());
  const auto value_at = [&](int index) { return values[static_cast<std::size_t>(index)]; };
  std::partial_sum(expected.begin(), expected.end(), expected.begin(),
                   [&](int a, int b) { return value_at(b) > value_at(a) ? b : a; });
  const Array x = ints(values);
  argmax(x, ints({-1}));
  CHECK_SAME(x, shifted(expected, -1));
}

TEST_CASE_FIXTURE(ScanFixture, "PyOpenCL's way to copy_if is direct, unless its arrays overlap, even as sub-buffers") {
  const GenericScanKernel keep(context, int_sum("__global int *ary, __global int *out", "(ary[i] > 300) ? 1 : 0",
                                                "if (prev_item != item) out[item-1] = ary[i];"));
  const Ints values = random_values(long_length(), 4, 0, 600);
  Ints expected;
  std::ranges::copy_if(values, std::back_inserter(expected), [](int value) { return value > 300; });
  const Array out = zeros<int>(queue, values.size());
  keep(ints(values), out);
  CHECK(path() == "direct");
  CHECK_SAME(out.slice(0, expected.size()), expected);

  cl::Buffer root = zeros<int>(queue, 4096).buffer();
  const auto part = [&](std::size_t first) {
    const cl_buffer_region region{first * sizeof(int), 2048 * sizeof(int)};
    return wrap<int>(queue, root.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region));
  };
  keep(part(0), part(1024)).wait();
  CHECK(path() == "staged");
}

TEST_SUITE_END();
}  // namespace clsplice::test
