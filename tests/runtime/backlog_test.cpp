// A host that is faster than its device.
#include "runtime/ordering/backlog.hpp"

#include "support.hpp"

namespace clsplice::test {
namespace {

struct BacklogFixture : FreshContextFixture {
  static constexpr std::size_t n = 1 << 19;
  static constexpr std::size_t bytes = n * sizeof(int);

  Array x = to_device(queue, Ints(n, 1));
};

}  // namespace

TEST_SUITE_BEGIN("runtime");

TEST_CASE_FIXTURE(BacklogFixture, "results that are dropped take bounded memory, on any queues") {
  const cl::CommandQueue unordered = out_of_order_queue();
  for (int call = 0; call < 40; ++call) cumsum(x, {.queue = unordered});
  CHECK(runtime.statistics().bytes_created < 7 * bytes);
  for (int call = 0; call < 20; ++call) cumsum(x, {.queue = cl::CommandQueue(context, device)});
  CHECK(runtime.statistics().bytes_created < 14 * bytes);
  CHECK(cumsum(x).value.slice(n - 1, n).item<int>() == n);
}

TEST_CASE_FIXTURE(BacklogFixture, "so do blocks that the pool does not keep") {
  runtime.set_pool_limit(0);
  std::vector<cl::Event> events;
  for (std::size_t call = 0; call < 30; ++call) {
    events.push_back(cumsum(x, {.out = empty<int>(queue, 8 * n).slice(0, n)}).event);
    if (call >= 6) REQUIRE(is_complete(events[call - 6]));
  }
  queue.finish();
}

TEST_CASE_FIXTURE(FreshContextFixture, "the number of unfinished calls is bounded") {
  if (is_on_platform("rusticl")) return;  // A call takes it milliseconds.
  const ElementwiseKernel churn(
      context, {.arguments = "uint* x", .operation = "for (int k = 0; k < 30000; ++k) x[i] = x[i] * x[i] + k"});
  const Array x = zeros<cl_uint>(queue, 1);
  constexpr std::size_t most = detail::Backlog::most_calls;
  std::vector<cl::Event> events;
  for (std::size_t call = 0; call < 2 * most; ++call) {
    events.push_back(churn(x));
    if (call >= most && call % 64 == 0) REQUIRE(is_complete(events[call - most]));
  }
  queue.finish();
}

TEST_CASE_FIXTURE(BacklogFixture, "work may pile up behind a user event that the same thread sets later") {
  const cl::CommandQueue held_up = out_of_order_queue();
  cl::UserEvent gate(context);
  WaitList gated;
  SUBCASE("given to the calls") { gated = gate; }
  SUBCASE("that the library never sees") {
    const std::vector<cl::Event> user_events{gate};
    held_up.enqueueBarrierWithWaitList(&user_events);
  }
  for (int call = 0; call < 40; ++call) x.copy({.queue = held_up, .wait_for = gated});
  const Array last = x.copy({.queue = held_up, .wait_for = gated});
  CHECK(x.copy().slice(0, 1).item<int>() == 1);  // Other queues go on.
  gate.setStatus(CL_COMPLETE);
  CHECK_SAME(last, Ints(n, 1));
  held_up.finish();
}

TEST_CASE_FIXTURE(FreshContextFixture, "so may more calls than the bound") {
  const Array x = zeros<int>(queue, 1);
  cl::UserEvent gate(context);
  x.copy({.wait_for = gate});
  for (std::size_t call = 0; call < detail::Backlog::most_calls + 100; ++call) x.copy();
  gate.setStatus(CL_COMPLETE);
  CHECK(x.item<int>() == 0);
}

TEST_SUITE_END();
}  // namespace clsplice::test
