#include <future>

#include "algorithms/counted/counted_support.hpp"

namespace clsplice::test {

TEST_SUITE_BEGIN("counted");

TEST_CASE_FIXTURE(CountedFixture, "a graph runs nothing until called, and then follows its arrays' contents") {
  const Array x = empty<int>(queue, capacity);
  const Array count = count_of(0);
  Array sums;
  Array total;
  Array best;
  const std::uint64_t launches = runtime.statistics().launches;
  const Graph graph = capture(queue, [&] {
    const Partitioned parts = partition(x.first(count), "ary[i] > -7");
    CHECK(parts.event() == nullptr);
    sums = cumsum(sort(parts.kept()).sorted).value;
    total = sum(parts.dropped()).value;
    best = top_k(sums, 5).keys;
  });
  CHECK(runtime.statistics().launches == launches);

  unsigned seed = 0;
  for (const int length : counts_around({tile, 2 * tile})) {
    CAPTURE(length);
    const Ints values = random_values(capacity, ++seed, -9, 9);
    x.assign(values);
    count.assign(Ints{length});
    const Statistics before = runtime.statistics();
    graph();
    graph().wait();
    CHECK(runtime.statistics().buffers_created == before.buffers_created);
    CHECK(runtime.statistics().memory_hits == before.memory_hits);

    Ints sorted = head(values, length);
    std::ranges::sort(sorted);
    const auto first_kept = std::ranges::upper_bound(sorted, -7);
    Ints expected = running_sums({first_kept, sorted.end()});
    CHECK_SAME(sums, expected);
    CHECK(total.item<int>() == std::reduce(sorted.begin(), first_kept));
    std::ranges::sort(expected, std::greater());
    expected.resize(std::min<std::size_t>(expected.size(), 5));
    CHECK_SAME(best, expected);
  }
}

TEST_CASE_FIXTURE(CountedFixture, "a graph keeps what it uses, and fixes host scalars and generators") {
  const Array y = zeros<int>(queue, 3);
  const Array draws = empty<cl_uint>(queue, 5);
  const Array factor = count_of(1);
  Rng rng(7);
  Rng same(7);
  Graph graph;
  CHECK_REFUSED("the graph is null", graph());
  {
    int fixed = 10;
    const Array x = ints({1, 2, 3});
    const HostArray<int> staging(queue, 3);
    std::ranges::fill(staging, 100);
    graph = capture(queue, [&] {
      const Array hundreds = zeros<int>(queue, 3);
      hundreds.start_assign(staging);
      make_axpy()(fixed, x.copy(), y);
      make_axpy()(factor, hundreds, y);
      fill(draws, rng);
      // Finding out this type runs a kernel, which is none of the graph's.
      ElementwiseKernel(context, {.arguments = "Own* y", .operation = "y[i] -= 6", .preamble = "typedef int Own;"})(y);
    });
    fixed = 0;
  }
  ints(Ints(3, -1));  // Would take the memory of `x`, were that free.
  graph();
  CHECK_SAME(y, Ints{110, 120, 130});
  factor.assign(Ints{-1});
  graph();
  CHECK_SAME(y, Ints{20, 40, 60});
  std::vector<cl_uint> expected(5);
  std::ranges::generate(expected, [&] { return same.urand(); });
  CHECK_SAME(draws, expected);
  CHECK(rng.position() == same.position());
}

TEST_CASE_FIXTURE(CountedFixture, "a run outlives its graph, and a transfer its HostArray") {
  constexpr std::size_t n = 1 << 24;  // So that freed memory goes back to the system.
  const Array x = empty<int>(queue, n);
  const Array y = empty<int>(queue, n);
  cl::UserEvent gate(context);
  for (const bool is_captured : {true, false}) {
    const HostArray<int> staging(queue, n);
    std::fill_n(staging.data(), n, is_captured ? 1 : 2);
    is_captured ? capture(queue, [&] { x.start_assign(staging); })({.wait_for = gate})
                : y.start_assign(staging, {.wait_for = gate});
  }
  std::fill_n(HostArray<int>(queue, n).data(), n, 3);  // Would take their place.
  gate.setStatus(CL_COMPLETE);
  CHECK_SAME(x, Ints(n, 1));
  CHECK_SAME(y, Ints(n, 2));
}

TEST_CASE_FIXTURE(CountedFixture, "runs of a graph order themselves like calls, on any queue and thread") {
  const cl::Device device = device_of(queue);
  const cl::CommandQueue other(context, device,
                               device.getInfo<CL_DEVICE_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const Array x = ints(Ints(capacity, 1));
  const Array y = zeros<int>(queue, capacity);
  const ElementwiseKernel axpy = make_axpy();
  const Graph add_sums = capture(queue, [&] { axpy(1, cumsum(x).value, y); });
  const auto after = [&](int runs, int ones) {
    Ints expected = counting(capacity);
    for (int& value : expected) value = ones * (value + 1) + runs * static_cast<int>(capacity);
    return expected;
  };
  add_sums().wait();

  cl::UserEvent gate(context);
  const cl::Event held = add_sums({.queue = other, .wait_for = gate});
  x.assign(ints(Ints(capacity, 2)).with_queue(other), {.queue = other});
  add_sums({.queue = other});
  CHECK_FALSE(is_complete(held));
  gate.setStatus(CL_COMPLETE);
  CHECK_SAME(y, after(3, 4));

  const Graph twice = capture(other, [&] {
    add_sums();
    add_sums();
  });
  auto elsewhere = std::async(std::launch::async, [&] {
    for (int run = 0; run < 5; ++run) twice();
  });
  for (int run = 0; run < 5; ++run) twice({.queue = queue});
  elsewhere.get();
  CHECK_SAME(y, after(23, 44));
}

TEST_CASE_FIXTURE(CountedFixture,
                  "a graph waits for its calls' events, and takes scratch memory from their allocator") {
  const Array x = ints(Ints(capacity, 1));
  const Array total = count_of(0);
  cl::UserEvent gate(context);
  int allocations = 0;
  const Allocator counting_allocator = [&](std::size_t bytes) {
    ++allocations;
    return cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
  };
  const Graph graph = capture(queue, [&] {
    for (int call = 0; call < 3; ++call) sum(x, {.wait_for = gate, .allocator = counting_allocator, .out = total});
  });
  CHECK(allocations == 1);
  const cl::Event done = graph();
  queue.flush();
  CHECK_FALSE(is_complete(done));
  gate.setStatus(CL_COMPLETE);
  CHECK(std::cmp_equal(total.item<int>(), capacity));
  x.assign(Ints(capacity, -1));
  graph();
  CHECK(std::cmp_equal(-total.item<int>(), capacity));
  CHECK(allocations == 1);
}

TEST_CASE_FIXTURE(CountedFixture, "a call that would wait is refused within capture, and nothing has run") {
  const Array x = ints({1, 2, 3});
  const Array counted = x.first(count_of(2));
  const Array foreign = zeros<int>(FreshContextFixture().queue, 1);
  const ElementwiseKernel axpy = make_axpy();
  const auto captured = [&](const std::function<void()>& last) {
    return capture(queue, [&] {
      axpy(1, x, x);
      last();
    });
  };
  CHECK_REFUSED("reading an array on the host waits for the device", captured([&] { x.to_vector<int>(); }));
  CHECK_REFUSED("within capture", captured([&] { counted.resolve(); }));
  CHECK_REFUSED("assigning from the host waits", captured([&] { ints({1}); }));
  CHECK_REFUSED("a command of your own", captured([&] { x.dependencies(Access::read); }));
  CHECK_REFUSED("another context", captured([&] { foreign.copy(); }));
  CHECK_REFUSED("the function is empty", capture(queue, {}));
  CHECK_SAME(x, Ints{1, 2, 3});

  const Graph graph = captured([&] { std::async(std::launch::async, [&] { x.assign(Ints{4, 5, 6}); }).get(); });
  CHECK_REFUSED("another context than the graph", graph({.queue = foreign.queue()}));
  graph();
  CHECK_SAME(x, Ints{11, 13, 15});
  capture(queue, [] {})().wait();
}

TEST_CASE_FIXTURE(CountedFixture, "a profile shows each launch of a graph") {
  const Array x = zeros<int>(queue, 3);
  const ElementwiseKernel axpy = make_axpy();
  const Graph graph = capture(queue, [&] {
    for (int call = 0; call < 4; ++call) axpy(0, x, x);
  });
  CHECK(profile([&] { graph({.queue = profiling_queue(queue)}); }).steps.size() == 4);
  CHECK_SAME(x, Ints(3, 12));
}

}  // namespace clsplice::test
