#include <limits>

#include "support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("runtime");

TEST_CASE_FIXTURE(DeviceFixture, "numbers convert when they fit, and are refused by name when they do not") {
  const ElementwiseKernel store(
      context, {.arguments = "char c, uint u, ulong w, float f, cfloat_t z, long* out",
                .operation = "out[0] = c; out[1] = u; out[2] = w; out[3] = 4 * f; out[4] = z.real + 10 * z.imag",
                .name = "store"});
  const Array out = empty<cl_long>(queue, 5);
  const ElementwiseCall once{.range = Range{0, 1}};
  store(once, -128, 4e9, std::numeric_limits<cl_ulong>::max(), 0.25, std::complex<double>(1, 2), out);
  CHECK_SAME(out, std::vector<cl_long>{-128, 4'000'000'000, -1, 1, 21});
  store(once, std::vector<Argument>{'a', true, 2, 3, 4, out});
  CHECK_SAME(out, std::vector<cl_long>{97, 1, 2, 12, 4});

  const auto launches = runtime.statistics().launches;
  CHECK_REFUSED("store: argument 'c': expected a value that fits char, got 128", store(128, 0, 0, 0, 0, out));
  CHECK_REFUSED("'u': expected a value that fits uint, got -1", store(0, -1, 0, 0, 0, out));
  CHECK_REFUSED("'u': expected a value that fits uint, got 2.5", store(0, 2.5, 0, 0, 0, out));
  CHECK_REFUSED("'w'", store(0, 0, 0x1p64, 0, 0, out));
  CHECK_REFUSED("'w'", store(0, 0, std::nan(""), 0, 0, out));
  CHECK_REFUSED("'f': expected a value that fits float, got 1e+300", store(0, 0, 0, 1e300, 0, out));
  CHECK_REFUSED("'f': expected a value that fits float, got 1+2i", store(0, 0, 0, std::complex<float>(1, 2), 0, out));
  CHECK_REFUSED("'f': expected a value that fits float, got a float2", store(0, 0, 0, cl_float2{}, 0, out));
  CHECK_REFUSED("'z': expected a value that fits cfloat_t, got an array of long", store(0, 0, 0, 0, out, out));
  CHECK_REFUSED("'out': expected an array of long, got an array of int", store(0, 0, 0, 0, 0, ints({1})));
  CHECK_REFUSED("'out': expected an array of long, got 7", store(0, 0, 0, 0, 0, 7));
  CHECK_REFUSED("got a null array", store(0, 0, 0, 0, 0, Array()));
  CHECK_REFUSED("expected 6 arguments (char c, uint u, ulong w, float f, cfloat_t z, long* out), got 1", store(out));
  const FreshContextFixture foreign;
  CHECK_REFUSED("'out' belongs to another context", store(0, 0, 0, 0, 0, empty<cl_long>(foreign.queue, 5)));
  CHECK_REFUSED("the queue belongs to another context", store({.queue = foreign.queue}, 0, 0, 0, 0, 0, out));
  CHECK(runtime.statistics().launches == launches);
}

TEST_CASE_FIXTURE(DeviceFixture, "an array that a snippet is sure to overrun is refused, and a short table is not") {
  const ElementwiseKernel look_up(
      context, {.arguments = "int* y, const int* x, constant int* table", .operation = "y[i] = table[x[i]]"});
  const Array y = zeros<int>(queue, 3);
  const Array table = ints({5, 6});
  CHECK_REFUSED("argument 'x' has 2 elements, but the call uses its index 2", look_up(y, table, table));
  CHECK_REFUSED("its index -1", look_up({.range = Range{-1, 1}}, y, y, table));
  CHECK_REFUSED("its index 3", look_up({.range = Range{3, 0, -1}}, y, y, table));
  look_up(y, ints({1, 0, 1}), table);
  CHECK_SAME(y, Ints{6, 5, 6});
}

TEST_SUITE_END();
}  // namespace clsplice::test
