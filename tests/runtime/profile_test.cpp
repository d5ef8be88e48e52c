#include <thread>

#include "support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("runtime");

TEST_CASE_FIXTURE(DeviceFixture, "a profile has every launch and copy by name, in order and within the total") {
  const Array x = to_device(profiling_queue(queue), Ints(200'000, 1));
  const ReductionKernel add(context, {.dtype = "int", .reduce_expr = "a + b", .neutral = "0", .name = "tally"});
  const std::uint64_t launches = runtime.statistics().launches;
  Profile inner;
  Array total;
  const Profile whole = profile([&] {
    const Array copy = x.copy();
    inner = profile([&] { total = add(copy).value; });
    std::thread([&] { x.copy(); }).join();
  });
  CHECK(total.item<int>() == 200'000);
  REQUIRE(whole.steps.size() == 1 + runtime.statistics().launches - launches);
  CHECK(whole.steps.front().name == "clEnqueueCopyBuffer");
  CHECK(whole.steps.front().start.count() == 0);
  REQUIRE(inner.steps.size() == whole.steps.size() - 1);
  CHECK(inner.total <= whole.total);  // Rusticl 22 gives all commands the same times.
  for (std::size_t step = 1; step < whole.steps.size(); ++step) {
    CHECK(whole.steps[step].name.starts_with("tally_"));
    CHECK(whole.steps[step].duration.count() > 0);
    CHECK(whole.steps[step].duration == inner.steps[step - 1].duration);
    CHECK(whole.steps[step].start >= whole.steps[step - 1].start);
  }
  CHECK(whole.total.count() == doctest::Approx((whole.steps.back().start + whole.steps.back().duration).count()));
}

TEST_CASE_FIXTURE(DeviceFixture, "a profile needs a profiling queue, and ends with its calls") {
  Array x;
  CHECK_REFUSED("clEnqueueWriteBuffer ran on a queue without CL_QUEUE_PROFILING_ENABLE", profile([&] {
                  x = ints({1, 2});
                }));
  CHECK_SAME(x, Ints{1, 2});
  CHECK_REFUSED("the function is empty", profile({}));
  CHECK_REFUSED("the array is null", profile([] { Array().copy(); }));
  const ElementwiseSpec probed{.arguments = "mine* x", .operation = "x[i] = 0", .preamble = "typedef int mine;"};
  CHECK(profile([&] { const ElementwiseKernel built(context, probed); }).steps.empty());
  CHECK(profile([&] { x.slice(0, 0).copy(); }).steps.empty());
}

TEST_CASE("a profile prints as a table") {
  using Ms = Profile::Milliseconds;
  CHECK(to_string(Profile{Ms(1.5), {{"sort_count", Ms(0), Ms(0.25)}, {"sort_sweep", Ms(0.5), Ms(1)}}}) ==
        "  start ms  device ms\n"
        "     0.000      0.250  sort_count\n"
        "     0.500      1.000  sort_sweep\n"
        "                1.500  total\n");
}

TEST_SUITE_END();
}  // namespace clsplice::test
