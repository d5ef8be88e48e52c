#include "support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("runtime");

TEST_CASE_FIXTURE(DeviceFixture, "values of every kind go to the device and back") {
  CHECK_SAME(ints({1, 2, 3}), Ints{1, 2, 3});
  CHECK(ints({}).to_vector<int>().empty());
  CHECK(ints({7}).item<int>() == 7);
  CHECK_SAME(to_device(queue, std::vector<bool>{true, false}), std::vector<std::uint8_t>{1, 0});
  CHECK_SAME(to_device(queue, std::array<Affine, 2>{{{1, 2}, {3, 4}}}), std::vector<Affine>{{1, 2}, {3, 4}});
  CHECK_SAME(zeros(queue, "half", 3), std::vector<std::uint16_t>(3));
  CHECK_SAME(zeros<int>(queue, 1000), Ints(1000));
  CHECK(zeros<int>(queue, 0).size() == 0);
}

TEST_CASE_FIXTURE(DeviceFixture, "views share their array's memory, and a copy does not") {
  const Array whole = ints(counting(6));
  const int rows = 3;
  const Array grid = whole.reshape({rows, 2});
  const Array last_rows = grid.slice(1, rows);
  CHECK(last_rows.shape() == std::vector<std::size_t>{2, 2});
  CHECK(last_rows.offset() == 2);
  const Array copy = last_rows.copy();
  last_rows.slice(1, 2).assign(Ints{8, 9});
  CHECK_SAME(whole, Ints{0, 1, 2, 3, 8, 9});
  CHECK_SAME(copy, Ints{2, 3, 4, 5});
  CHECK(copy.shape() == last_rows.shape());
  CHECK(whole.slice(6, 6).copy().size() == 0);
}

TEST_CASE_FIXTURE(DeviceFixture, "wrong uses of an array are refused") {
  const Array x = ints({1, 2, 3});
  CHECK_REFUSED("holds int, not float", x.to_vector<float>());
  CHECK_REFUSED("has 3 elements, not 1", x.item<int>());
  CHECK_REFUSED("has 3 elements, not 2", x.assign(Ints{1, 2}));
  CHECK_REFUSED("[2, 4) does not lie within an axis of length 3", x.slice(2, 4));
  CHECK_REFUSED("[2, 1)", x.slice(2, 1));
  CHECK_REFUSED("cannot be negative: -1", x.slice(-1, 2));
  CHECK_REFUSED("cannot take the shape {2, 2}", x.reshape({2, 2}));
  CHECK_REFUSED("cannot take the shape", ints({}).reshape({1L << 32, 1L << 32}));
  CHECK_REFUSED("the array is null", Array().size());
  CHECK_REFUSED("unknown type 'flaot'", empty(queue, "flaot", 1));
  CHECK_REFUSED("do not fit in memory", empty<cl_long>(queue, 1L << 62));
  CHECK_REFUSED("the queue is null", empty<int>(cl::CommandQueue(), 1));
  CHECK_REFUSED("another context", x.with_queue(FreshContextFixture().queue));
  CHECK_SAME(x, Ints{1, 2, 3});
}

TEST_CASE_FIXTURE(DeviceFixture, "a user's buffer is wrapped with no copy") {
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, 4 * sizeof(int));
  wrap<int>(queue, buffer).assign(Ints{1, 2, 3, 4});
  Ints host(4);
  REQUIRE(queue.enqueueReadBuffer(buffer, CL_TRUE, 0, 4 * sizeof(int), host.data()) == CL_SUCCESS);
  CHECK(host == Ints{1, 2, 3, 4});
  CHECK_SAME(wrap<int>(queue, buffer, 2), Ints{1, 2});
  CHECK_REFUSED("too small for 5 elements", wrap<int>(queue, buffer, 5));
  CHECK_REFUSED("no whole number of long4", wrap<cl_long4>(queue, buffer));
  CHECK_REFUSED("the buffer is null", wrap<int>(queue, cl::Buffer()));
  CHECK_REFUSED("another context", wrap<int>(FreshContextFixture().queue, buffer));
}

TEST_SUITE_END();
}  // namespace clsplice::test
