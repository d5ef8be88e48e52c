#include <cmath>
#include <limits>

#include "support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("shortcuts");

TEST_CASE_FIXTURE(DeviceFixture, "sum, dot and cumsum compute in the array's type or a wider one") {
  const Array x = arange<int>(queue, 100'000);
  CHECK_SAME(x, counting(100'000));
  CHECK(sum(x, {.dtype = "long"}).value.item<cl_long>() == 4'999'950'000);
  CHECK(dot(x.slice(0, 10), x.slice(0, 10)).value.item<int>() == 285);
  CHECK_SAME(cumsum(to_device(queue, std::vector<bool>{true, false, true})).value, std::vector<cl_long>{1, 1, 2});

  CHECK_REFUSED("x has 100000 elements and y has 1", dot(x, ints({1})));
  CHECK_REFUSED("x holds int and y holds float", dot(x, empty<float>(queue, x.size())));
  CHECK_REFUSED("expected an array of numbers", sum(empty<Hit>(queue, 1)));
  CHECK_REFUSED("cannot convert int to the dtype int2", sum(x, {.dtype = "int2"}));
  CHECK_REFUSED("256 does not fit uchar", arange<cl_uchar>(queue, 257));
}

TEST_CASE_FIXTURE(DeviceFixture, "complex numbers have a dot product and no order") {
  using Complex = std::complex<float>;
  const Array z = to_device(queue, std::vector<Complex>{{1, 2}, {0, 1}});
  CHECK(dot(z, z).value.item<Complex>() == Complex(-4, 4));
  CHECK_REFUSED("no order", minimum(z));
}

TEST_CASE_FIXTURE(DeviceFixture, "minimum and maximum reach the ends of their type, and keep a NaN") {
  using Longs = std::numeric_limits<cl_long>;
  CHECK(maximum(empty<cl_long>(queue, 0)).value.item<cl_long>() == Longs::min());
  CHECK(maximum(to_device(queue, std::vector<cl_long>{-7, -3, -5})).value.item<cl_long>() == -3);

  std::vector<cl_float2> values(20'000, {{1, 1}});
  values[777] = {{-2, std::nanf("")}};
  const auto least = minimum(to_device(queue, values)).value.item<cl_float2>();
  CHECK(least.s[0] == -2);
  CHECK(std::isnan(least.s[1]));
  CHECK(minimum(empty<cl_float2>(queue, 0)).value.item<cl_float2>().s[0] == std::numeric_limits<float>::infinity());
}

TEST_SUITE_END();
}  // namespace clsplice::test
