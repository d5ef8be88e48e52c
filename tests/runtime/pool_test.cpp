#include <cstdlib>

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

TEST_CASE("CLSPLICE_POOL_LIMIT sets the pool's limit") {
  setenv("CLSPLICE_POOL_LIMIT", "3M", 1);
  CHECK(FreshContextFixture().runtime.pool_limit() == 3U << 20);
  setenv("CLSPLICE_POOL_LIMIT", "plenty", 1);
  CHECK_REFUSED("CLSPLICE_POOL_LIMIT: 'plenty' is not a size", FreshContextFixture());
  unsetenv("CLSPLICE_POOL_LIMIT");
}

TEST_CASE_FIXTURE(FreshContextFixture, "however sizes vary, the pool holds at most three times the peak") {
  for (std::size_t n = 1 << 20; n <= 1 << 25; n += n / 14) {
    empty<int>(queue, n);
    CHECK(runtime.statistics().pooled_bytes <= 3 * n * sizeof(int));
  }
  runtime.trim();
  std::array<Array, 5> alive;
  std::size_t peak = 0;
  std::size_t turn = 0;
  for (const int bits : random_values(2000, 1, 100, 2000)) {
    Array& replaced = alive.at(turn++ % alive.size());
    replaced = {};
    replaced = empty<char>(queue, 256 + static_cast<std::size_t>(std::exp2(bits / 100.0)));
    std::size_t needed = 0;
    for (const Array& array : alive) needed += array ? array.size() : 0;
    peak = std::max(peak, needed);
    REQUIRE(needed + runtime.statistics().pooled_bytes <= 3 * peak);
  }
}

TEST_CASE_FIXTURE(FreshContextFixture, "a steady loop allocates nothing, however many sizes it goes through") {
  std::vector<std::size_t> rising;
  for (std::size_t n = 100; n < 1 << 20; n += n / 7) rising.push_back(n);
  std::vector<std::size_t> shuffled = rising;
  std::ranges::shuffle(shuffled, std::mt19937(1));
  for (const auto& sizes : {rising, {rising.rbegin(), rising.rend()}, shuffled, {90'000, 100'000, 110'000, 120'000}}) {
    for (const bool has_scratch : {false, true}) {
      runtime.trim();
      const auto go_round = [&] {
        for (const std::size_t n : sizes) {
          const Array x = empty<int>(queue, n);
          if (has_scratch)
            static_cast<void>(std::array{empty<int>(queue, 1), empty<int>(queue, n / 16), empty<int>(queue, n)});
        }
        return runtime.statistics().buffers_created;
      };
      const std::uint64_t created = go_round();
      for (int round = 0; round < 3; ++round) CHECK(go_round() == created);
    }
  }
}

TEST_CASE_FIXTURE(FreshContextFixture, "small arrays that stay do not pin large blocks without end") {
  constexpr std::size_t large = 1 << 20;
  for (std::size_t n = large / 2; n <= large; n += large / 16) empty<char>(queue, n);
  const std::uint64_t before = runtime.statistics().bytes_created;
  std::vector<Array> kept;
  for (int round = 0; round < 100; ++round) {
    empty<char>(queue, large);
    kept.push_back(empty<int>(queue, 1));
  }
  CHECK(runtime.statistics().bytes_created - before <= 2 * large);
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
