#include "primitives/map.hpp"
#include "support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("elementwise");

TEST_CASE_FIXTURE(DeviceFixture, "a map matches the host at every boundary, and stays within its view") {
  const ElementwiseKernel axpy(context, {.arguments = "int s, const int* x, int* y", .operation = "y[i] += s * x[i]"});
  const detail::Policy policy = map_policy(target);
  const std::size_t all_groups = policy.groups(100'000, target.device) * policy.tile_size();
  for (const std::size_t n :
       lengths_around({policy.group_size, policy.tile_size(), 2 * policy.tile_size(), all_groups})) {
    CAPTURE(n);
    const Ints x = random_values(n, 1, -99, 99);
    Ints y = random_values(n + 2, 2, -99, 99);
    const Array padded = ints(y);
    axpy(3, offset_view(x), padded.slice(1, n + 1));
    for (std::size_t i = 0; i < n; ++i) y[i + 1] += 3 * x[i];
    CHECK_SAME(padded, y);
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "arrays of a map may be one and the same") {
  const ElementwiseKernel twice(
      context, {.arguments = "const int* x, int* y", .operation = "y[i] = x[i] + 1; y[i] = x[i] * 2;"});
  const Array x = ints(Ints(5000, 4));
  twice(x, x);
  CHECK_SAME(x, Ints(5000, 10));
}

TEST_CASE_FIXTURE(DeviceFixture, "a range visits its indices once each, and n counts them") {
  const ElementwiseKernel mark(context, {.arguments = "int* seen", .operation = "seen[i] += n"});
  const auto visit = [&](Range range, std::size_t size) {
    const Array seen = zeros<int>(queue, size);
    mark({.range = range}, seen);
    return seen.to_vector<int>();
  };
  CHECK(visit({2, 8, 3}, 9) == Ints{0, 0, 2, 0, 0, 2, 0, 0, 0});
  CHECK(visit({8, 2, -2}, 9) == Ints{0, 0, 0, 0, 3, 0, 3, 0, 3});
  CHECK(visit({0, 1, 2}, 2) == Ints{1, 0});
  CHECK(visit({3, 3, 1}, 4) == Ints(4));
  CHECK(visit({3, 1}, 4) == Ints(4));
  CHECK(visit({4999, -1, -1}, 5000) == Ints(5000, 5000));
  Ints from_seven(5000, 4993);
  std::fill_n(from_seven.begin(), 7, 0);
  CHECK(visit({7, 5000}, 5000) == from_seven);
  CHECK_REFUSED("cannot be 0", visit({0, 1, 0}, 1));
  CHECK_REFUSED("more than a long can count", visit({INT64_MIN, INT64_MAX}, 1));
}

TEST_CASE_FIXTURE(DeviceFixture, "i is a signed 64-bit index") {
  const ElementwiseKernel note(context, {.arguments = "long* out, long from", .operation = "out[i - from] = i"});
  const Array out = zeros<cl_long>(queue, 2);
  for (const cl_long from : {-1L, (1L << 32) - 1}) {
    note({.range = Range{from, from + 2}}, out, from);
    CHECK_SAME(out, std::vector<cl_long>{from, from + 1});
  }
}

TEST_CASE_FIXTURE(DeviceFixture, "CONTINUE and return end one element from any depth") {
  const ElementwiseKernel count(context, {.arguments = "int* x",
                                          .operation = R"(//CL//
      if (i % 3 == 0) return;
      for (int k = 0; k < 5; ++k) {
        if (i % 3 == 1 && k == 2) PYOPENCL_ELWISE_CONTINUE;
        ++x[i];
      }
      if (i == 2) continue;
      x[i] += 10  // No semicolon.)",
                                          .name = "kernel"});
  const Array x = zeros<int>(queue, 3000);
  count(x);
  Ints expected(3000);
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = Ints{0, 2, 15}[i % 3];
  expected[2] = 5;
  CHECK_SAME(x, expected);
}

TEST_CASE_FIXTURE(DeviceFixture, "the user's names and macros are the user's own") {
  const ElementwiseKernel clash(
      context,
      {.arguments = "int* lid, int gsize, int step, int k, int l, int n, int constant_term, uint* count",
       .operation =
           "lid[i] = gsize + step + k + l + n + constant_term + start + N + min(0, 0) + table[1] + half_of(end);"
           "atomic_inc(count)",
       .preamble = "#define start 100\n#undef min\n#define min(p, q) 1000\n#define base (\n"
                   "constant int table[] = {0, 10000};\nint half_of(int value) { return value / 2; }",
       .options = {"-DN=200", "-D end=40000 -Dstride"},
       .name = "half_of"});
  const Array out = zeros<int>(queue, 2000);
  const Array count = zeros<cl_uint>(queue, 1);
  clash(out, 1, 2, 3, 4, 5, 6, count);
  CHECK_SAME(out, Ints(2000, 31321));
  CHECK(count.item<cl_uint>() == 2000);
}

TEST_SUITE_END();
}  // namespace clsplice::test
