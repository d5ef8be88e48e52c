#include "algorithms/scan/scan_support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("scan-staging");

TEST_CASE_FIXTURE(ScanFixture, "an output one place on does not disturb the input") {
  const GenericScanKernel scan(context, int_sum("int* ary", "ary[i]", "ary[i + 1] = item;"));
  for (const Ints& values : {Ints{1, 2, 3, 4, 99}, random_values(long_length(), 1, -9, 9)}) {
    const Array ary = ints(values);
    scan({.size = values.size() - 1}, ary);
    CHECK(contains(last_log, "saved edges because the output statement may write elements of 'ary' that another"));
    CHECK_SAME(ary, shifted(running_sums(values), values[0]));
  }
}

TEST_CASE_FIXTURE(ScanFixture, "saved edges cover the shifts of subscripts and of views together, on both sides") {
  ScanSpec spec = int_sum("const int* x, int* out", "x[i] - 2 * x[i + 2] + 3 * before", "out[i] = item - last_item");
  spec.input_fetch_exprs = {{"before", "x", -1}};
  const GenericScanKernel scan(context, spec);
  constexpr std::size_t edge = detail::scan_edge;
  const std::size_t tile = scan_policy(target, "int", false).tile_size();
  for (const std::size_t n : {std::size_t{0}, std::size_t{1}, tile, tile + 1, 2 * tile - edge, 3 * tile + edge + 1}) {
    // The input begins at `edge`. The outermost starts of the output are just too far from it.
    for (const std::size_t start : {std::size_t{1}, std::size_t{2}, edge, 2 * edge - 1, 2 * edge}) {
      CAPTURE(n);
      CAPTURE(start);
      const Ints values = random_values(n + 2 * edge + 2, 5, -9, 9);
      Ints expected = values;
      int sum = 0;
      for (std::size_t i = edge; i < edge + n; ++i)
        expected[start + i - edge] = sum += values[i] - 2 * values[i + 2] + (i > edge ? 3 * values[i - 1] : 0);
      for (std::size_t i = 0; i < n; ++i) expected[start + i] -= sum;
      const Array memory = offset_view(values);
      scan({.size = n}, memory.slice(edge, edge + n + 2), memory.slice(start, start + n));
      if (n > edge) CHECK(path() == (start == 1 || start == 2 * edge ? "staged" : "edges"));
      CHECK_SAME(memory, expected);
    }
  }
}

TEST_CASE_FIXTURE(ScanFixture, "views whose elements do not line up are staged") {
  const GenericScanKernel scan(context, int_sum("const uchar* x, int* out", "x[i]", "out[i] = item"));
  const std::size_t n = long_length();
  const Array out = ints(Ints(n, 0x01010101));
  scan(wrap<cl_uchar>(queue, out.buffer(), n), out);
  CHECK(path() == "staged");
  CHECK_SAME(out, running_sums(Ints(n, 1)));
}

TEST_CASE_FIXTURE(ScanFixture, "a tree code's scan, whose input stores in a function, is direct while that is unseen") {
  ScanSpec spec =
      int_sum("int* ids, int* weights, int* sides, int* any_heavy, int* out",
              "classify(i, ids, weights, sides, any_heavy)", R"(TRACE(("%d", item)); out[i] = 2 * item + sides[i])");
  spec.scan_expr = "across_seg_boundary ? b : a + b";
  spec.is_segment_start_expr = "i % 1000 == 0";
  spec.preamble = R"(
    #define TRACE(arguments)
    typedef int particle_t;
    void dump(global int* ids) { printf("%d", ids[0]); }
    int classify(const particle_t particle, global particle_t* ids, global int* weights, global int* sides,
                 global int* any_heavy) {
      const int weight = weights[ids[particle]];
      sides[particle] = weight & 1;
      if (weight == 9) *any_heavy = 1;
      return weight;
    })";
  const GenericScanKernel scan(context, spec);
  const Ints weights = counting(10);
  const std::size_t tile = scan_policy(target, "int", true).tile_size();
  for (const std::size_t n : lengths_around({tile, 5 * tile})) {
    const Ints ids = random_values(n + 1, 6, 0, 9);
    Ints sides(n);
    Ints expected(n);
    bool any_heavy = false;
    for (int sum = 0, i = 0; std::cmp_less(i, n); ++i) {
      const auto at = static_cast<std::size_t>(i);
      sum = (i % 1000 == 0 ? 0 : sum) + ids[at];
      sides[at] = ids[at] & 1;
      expected[at] = 2 * sum + sides[at];
      any_heavy |= ids[at] == 9;
    }
    for (const std::size_t distance : {std::size_t{0}, std::size_t{1}}) {
      CAPTURE(n);
      CAPTURE(distance);
      const Array memory = offset_view(ids);
      const Array got_sides = offset_view(Ints(n, -1));
      const Array flag = ints({0});
      scan({.size = n}, memory, ints(weights), got_sides, flag, memory.slice(distance, n + distance));
      if (n > 1) CHECK(path() == path_at(distance));
      CHECK_SAME(memory.slice(distance, n + distance), expected);
      CHECK_SAME(got_sides, sides);
      CHECK((flag.item<int>() == 1) == any_heavy);
    }
  }
}

TEST_CASE_FIXTURE(ScanFixture, "an input that stores is staged if it could see its store, or another output could") {
  const GenericScanKernel scan(context, int_sum("const int* x, int* noted, const int* seen, int* out",
                                                "noted[i] = x[i] + 1", "out[i] = item + seen[i]"));
  const std::size_t n = long_length();
  const Ints twos(n, 2);
  const Array out = empty<int>(queue, n);
  const Array x = ints(Ints(n, 1));
  scan(x, x, zeros<int>(queue, n), out);
  CHECK(contains(last_log, "staged because an input may write elements of 'noted' that one reads from 'x'"));
  CHECK_SAME(out, running_sums(twos));

  const Array noted = ints(Ints(n + 1, 3));
  scan({.size = n}, ints(Ints(n, 1)), noted, noted.slice(1, n + 1), out);
  CHECK(contains(last_log, "staged because an input may write elements of 'noted' that another index's output"));
  Ints expected = running_sums(twos);
  for (int& value : expected) value += 2;
  ++expected.back();
  CHECK_SAME(out, expected);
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
