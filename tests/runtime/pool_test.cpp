#include "support.hpp"

namespace clsplice::test {
TEST_SUITE_BEGIN("runtime");

TEST_CASE_FIXTURE(FreshContextFixture, "the pool reuses memory up to its limit") {
  for (int round = 0; round < 10; ++round) zeros<int>(queue, 1000 + round);
  CHECK(runtime.statistics().buffers_created == 1);
  CHECK(runtime.statistics().pooled_bytes == 4096);
  runtime.set_pool_limit(10000);
  empty<char>(queue, 8192);  // Pushes the older block out.
  CHECK(runtime.statistics().pooled_bytes == 8192);
  empty<char>(queue, 20000);
  CHECK(runtime.statistics().pooled_bytes == 8192);
  runtime.trim();
  CHECK(runtime.statistics().pooled_bytes == 0);
  queue.finish();
}

TEST_CASE_FIXTURE(FreshContextFixture, "memory that another queue has yet to read is not reused") {
  const cl::CommandQueue other(context, device);
  cl::UserEvent gate(context);
  const Array copy = to_device(queue, Ints(100, 1)).copy({.queue = other, .wait_for = gate});
  const Array newer = to_device(queue, Ints(100, 2));
  gate.setStatus(CL_COMPLETE);
  CHECK_SAME(copy, Ints(100, 1));
  CHECK(runtime.statistics().buffers_created == 3);
}

TEST_CASE_FIXTURE(FreshContextFixture, "a buffer that was handed out never returns to the pool") {
  const cl::Buffer kept = to_device(queue, Ints{1, 2}).buffer();
  const Array newer = to_device(queue, Ints{3, 4});
  CHECK_SAME(wrap<int>(queue, kept, 2), Ints{1, 2});
}

TEST_CASE_FIXTURE(FreshContextFixture, "a user's allocator takes the pool's place, for scratch memory too") {
  std::vector<std::size_t> requests;
  const Allocator allocator = [&](std::size_t bytes) {
    requests.push_back(bytes);
    return cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
  };
  const Array x = to_device(queue, Ints(100'000, 1), allocator);
  CHECK(sum(x, {.allocator = allocator}).value.item<int>() == 100'000);
  CHECK(requests.size() == 3);
  CHECK(requests[0] == 400'000);
  CHECK(runtime.statistics().buffers_created == 0);

  const auto launches = runtime.statistics().launches;
  CHECK_REFUSED("returned no buffer", sum(x, {.allocator = [](std::size_t) { return cl::Buffer(); }}));
  CHECK_REFUSED("too small",
                sum(x, {.allocator = [&](std::size_t) { return cl::Buffer(context, CL_MEM_READ_WRITE, 4); }}));
  CHECK(runtime.statistics().launches == launches);
}

TEST_CASE_FIXTURE(FreshContextFixture, "an allocation that fails is a DeviceError, and the context works on") {
  CHECK_FAILS(DeviceError, "CL_", zeros<char>(queue, 1L << 50));
  CHECK_SAME(zeros<int>(queue, 2), Ints{0, 0});
}

TEST_SUITE_END();
}  // namespace clsplice::test
