#include "support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("several-devices");

TEST_CASE("a kernel object serves each device of its context, or those that its spec lists") {
  std::vector<cl::Device> devices;
  cl::Platform(device_of(default_queue()).getInfo<CL_DEVICE_PLATFORM>()).getDevices(CL_DEVICE_TYPE_ALL, &devices);
  REQUIRE_MESSAGE(devices.size() == 2, "needs POCL_DEVICES=\"pthread pthread\"");
  const cl::Context context(devices);
  const cl::CommandQueue first(context, devices[0]);
  const cl::CommandQueue second(context, devices[1]);
  const Runtime runtime(context);

  const ElementwiseKernel everywhere(context, {.arguments = "int* x, int k", .operation = "x[i] = 10 * x[i] + k"});
  CHECK(runtime.statistics().source_builds == 2);
  const Array x = zeros<int>(first, 1000);
  everywhere(x, 1);
  everywhere({.queue = second}, x, 2);
  everywhere(x, 3);

  const ElementwiseKernel on_second(context,
                                    {.arguments = "int* x", .operation = "x[i] = -x[i]", .devices = {devices[1]}});
  CHECK(runtime.statistics().source_builds == 3);
  CHECK_REFUSED("not among the spec's devices", on_second(x));
  on_second(x.with_queue(second));
  CHECK_SAME(x, Ints(1000, -123));
  CHECK(sum(x, {.queue = second}).value.item<int>() == -123'000);

  const ReductionKernel indices(
      context, {.dtype = "int", .map_expr = "i", .reduce_expr = "a + b", .neutral = "0", .devices = {devices[1]}});
  CHECK(indices({.range = Range{0, 5}}).value.item<int>() == 10);
  CHECK_REFUSED("not a device of this context",
                ElementwiseKernel(cl::Context(devices[0]), {.operation = ";", .devices = {devices[1]}}));
}

TEST_SUITE_END();
}  // namespace clsplice::test
