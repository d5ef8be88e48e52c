// Many threads, many calls, many elements.
#include <unistd.h>

#include <atomic>
#include <thread>

#include "algorithms/sort/sort_support.hpp"
#include "joining_thread.hpp"
#include "stress/steps.hpp"

namespace clsplice::test {
namespace {

std::size_t resident_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<std::size_t>(getpagesize());
}

/// How many indices of the first array fail the test. It sees `x`, and `y` if there is one.
template <class... Arrays>
cl_long count_where(const std::string& test, const Array& x, const Arrays&... y) {
  const std::string arguments =
      "const " + x.dtype().name() + "* x" + ((", const " + y.dtype().name() + "* y") + ... + "");
  return ReductionKernel(
             context_of(x.queue()),
             {.arguments = arguments, .dtype = "long", .map_expr = test, .reduce_expr = "a + b", .neutral = "0"})(x,
                                                                                                                  y...)
      .value.template item<cl_long>();
}

}  // namespace

TEST_CASE_FIXTURE(FreshContextFixture, "eight threads build and run at once, on shared kernels and arrays" *
                                           doctest::test_suite("threads")) {
  const std::vector<Exercise> exercises = chosen_exercises({"reduce", "scan"});
  const ElementwiseKernel add(context, {.arguments = "const int* x, int* y", .operation = "y[i] += x[i]"});
  const Array ones = to_device(queue, Ints(3000, 1));
  const Array shared = zeros<int>(queue, 3000);
  std::atomic<int> wrong = 0;
  const auto work = [&](unsigned thread) {
    const cl::CommandQueue own = thread % 3 == 0   ? queue
                                 : thread % 3 == 1 ? cl::CommandQueue(context, device)
                                                   : out_of_order_queue();
    for (std::size_t turn = 0; turn < exercises.size(); ++turn) {
      add({.queue = own}, ones, shared);
      const Ints seen = shared.with_queue(own).to_vector<int>();
      if (seen != Ints(3000, seen.front()) ||
          !exercises[(turn + thread / 2) % exercises.size()].is_right(own, 3000, thread))
        ++wrong;
      if (thread == 0) runtime.trim();
      if (thread == 1) runtime.set_tuning_dir({});
    }
    own.finish();
  };
  {
    std::vector<JoiningThread> threads;
    for (unsigned thread = 0; thread < 8; ++thread) threads.emplace_back(work, thread);
  }
  CHECK(wrong == 0);
  CHECK_SAME(shared, Ints(3000, 8 * static_cast<int>(exercises.size())));
}

TEST_CASE_FIXTURE(FreshContextFixture,
                  "eight threads sort and scan at once, each a length of its own" * doctest::test_suite("threads")) {
  const RadixSort sorter(context, {.arguments = "const int* x", .key_expr = "x[i]", .sort_arg_names = {"x"}});
  std::atomic<int> wrong = 0;
  const auto work = [&](unsigned thread) {
    const cl::CommandQueue own = out_of_order_queue();
    for (unsigned round = 0; round < 10; ++round) {
      Ints values = random_values(9000 + 1500 * thread + 3000 * round, thread, 0, 99);
      const Array sums = cumsum(sorter(to_device(own, values)).sorted[0]).value;
      std::ranges::sort(values);
      std::partial_sum(values.begin(), values.end(), values.begin());
      if (sums.to_vector<int>() != values) ++wrong;
    }
  };
  std::vector<std::thread> threads;
  for (unsigned thread = 0; thread < 8; ++thread) threads.emplace_back(work, thread);
  for (std::thread& thread : threads) thread.join();
  CHECK(wrong == 0);
}

TEST_CASE_FIXTURE(FreshContextFixture, "ever new predicates leave the memory flat" * doctest::test_suite("endurance")) {
  const Array x = to_device(queue, counting(1000));
  int limit = 0;
  const auto run_until = [&](int end) {
    for (; limit < end; ++limit) REQUIRE(copy_if(x, "ary[i] < " + std::to_string(limit)).count.item<int>() == limit);
    return resident_bytes();
  };
  const std::size_t few = run_until(20);
  const std::size_t full = run_until(300);
  const std::size_t late = run_until(600);
  MESSAGE("resident bytes after 20 predicates: ", few, "; after 300: ", full, "; after 600: ", late);
  CHECK(late < full + (full - std::min(few, full)) / 3 + (8U << 20));
}

TEST_CASE_FIXTURE(DeviceFixture, "a million calls leave the memory flat" * doctest::test_suite("endurance")) {
  const ElementwiseKernel step(context, {.arguments = "int* x", .operation = "x[i] += 1"});
  const Array x = zeros<int>(queue, 16);
  const auto run_rounds = [&](int rounds) {
    for (int round = 1; round <= rounds; ++round) {
      step(x);
      copy_if(sort(cumsum(x).value).sorted, "ary[i] > limit", {.extra_args = {{"limit", round}}});
      const Array total = sum(x).value;
      if (round % 100 == 0) total.item<int>();  // Else the backlog would count as growth.
    }
    queue.finish();
    return std::pair{resident_bytes(), runtime.statistics().buffers_created};
  };
  const auto early = run_rounds(20'000);
  const auto late = run_rounds(180'000);
  MESSAGE("resident bytes after 100,000 calls: ", early.first, "; after 1,000,000: ", late.first);
  CHECK(late.first < early.first + (2U << 20));
  CHECK(late.second == early.second);
  CHECK_SAME(x, Ints(16, 200'000));
}

TEST_CASE_FIXTURE(DeviceFixture, "ever new graphs of every step, and host arrays, leave the memory flat" *
                                     doctest::test_suite("endurance")) {
  const StepArrays arrays(queue, 100, /*is_counted=*/true);
  const HostInputs host = arrays.load(90, 1);
  const auto run_rounds = [&](int rounds) {
    int wrong = 0;
    for (int round = 0; round < rounds; ++round) {
      const HostArray<int> dropped(queue, host.grid.size());
      arrays.inputs().grid.start_copy_to(dropped);
      for (const Step& step : all_steps()) {
        const CapturedStep captured(step, arrays.inputs());
        captured.graph();
        if (comparison_of_all(captured.results, step.on_host(host)) != "same") ++wrong;
      }
    }
    CHECK(wrong == 0);
    return resident_bytes();
  };
  const std::size_t early = run_rounds(200);
  const std::size_t late = run_rounds(1800);
  MESSAGE("resident bytes after 200 rounds: ", early, "; after 2000: ", late);
  CHECK(late < early + (2U << 20));
}

TEST_CASE_FIXTURE(FreshContextFixture, "at ten times the size, each step is right, and its memory grows no faster" *
                                           doctest::test_suite("growth")) {
  const auto bytes_of_each = [&](std::size_t n) {
    const StepArrays arrays(queue, n, /*is_counted=*/true);
    const HostInputs host = arrays.load(static_cast<cl_long>(n - n / 16), 3);
    std::vector<std::uint64_t> bytes;
    for (const Step& step : all_steps()) {
      INFO(std::string(step.name), ", ", n, " elements");
      runtime.trim();
      const std::uint64_t before = runtime.statistics().bytes_created;
      CHECK(comparison_of_all(step.on_device(arrays.inputs()), step.on_host(host)) == "same");
      bytes.push_back(runtime.statistics().bytes_created - before);
    }
    return bytes;
  };
  const std::vector<std::uint64_t> small = bytes_of_each(std::size_t{1} << 19);
  const std::vector<std::uint64_t> large = bytes_of_each(std::size_t{10} << 19);
  for (std::size_t which = 0; which < small.size(); ++which)
    CHECK_MESSAGE(large[which] <= 11 * small[which], std::string(all_steps()[which].name));
}

TEST_CASE_FIXTURE(FreshContextFixture,
                  "at ten times the size, memory grows no faster than the job" * doctest::test_suite("growth")) {
  const ElementwiseKernel twice(context, {.arguments = "uint* x", .operation = "x[i] *= 2"});
  const std::map<std::string, std::function<void(const Array&)>> jobs{
      {"map", [&](const Array& x) { twice(x); }},       {"sum", [](const Array& x) { sum(x); }},
      {"scan", [](const Array& x) { cumsum(x); }},      {"select", [](const Array& x) { copy_if(x, "ary[i] & 4"); }},
      {"sort", [](const Array& x) { sort(x); }},        {"top-k", [](const Array& x) { top_k(x, 100); }},
      {"fill", [](const Array& x) { fill(x, Rng(2)); }}};
  for (const auto& job : jobs) {
    const auto cost = [&](std::size_t n) {
      const Array x = empty<cl_uint>(profiling_queue(queue), n);
      fill(x, Rng(1)).wait();
      runtime.trim();
      const std::uint64_t before = runtime.statistics().bytes_created;
      double least = INFINITY;
      for (int tries = 0; tries < 4; ++tries) least = std::min(least, profile([&] { job.second(x); }).total.count());
      return std::pair{least, runtime.statistics().bytes_created - before};
    };
    const auto small = cost(std::size_t{1} << 24);
    const auto large = cost(std::size_t{10} << 24);
    MESSAGE(job.first, ": ", small.first, " ms, then ", large.first / small.first, " times that; ", small.second,
            " bytes, then ", large.second);
    CHECK(large.second <= 11 * small.second);  // The pool rounds up by a sixteenth.
  }
}

TEST_CASE_FIXTURE(DeviceFixture,
                  "a thousand repeats give the same bits, beside a busy queue" * doctest::test_suite("repeats")) {
  const std::size_t n = target.device.is_cpu ? 20'000 : 3'000'000;
  const std::vector<float> values = random_values(n, 1, -1.0F, 1.0F);
  const Array x = to_device(queue, values);
  const Array ids = to_device(queue, random_values(n, 2, 0, 1));
  const Segments rows = Segments::uniform(7, n / 7);
  const Array grid = x.reshape({n / 4, 4});
  const auto results = [&] {
    const Selected selected = copy_if(x, "ary[i] > 0");
    return std::array{cumsum(x).value,
                      sum(x).value,
                      selected.out.slice(0, selected.count.item<int>()),
                      argsort(x).indices,
                      sum(x, {.segments = rows}).value,
                      cumsum(x, {.segments = rows}).value,
                      sum(grid, {.axis = 0}).value,
                      cumsum(grid, {.axis = 0}).value,
                      reduce_by_key(ids, x, "a + b", "0").values.resolve(),
                      bincount(ids, 2, {.weights = x}).value};
  };
  const auto first = results();
  CHECK_SAME(first[3], stable_order(values));

  auto alive = std::make_shared<bool>();
  const JoiningThread rival([&, test = std::weak_ptr(alive)] {
    const Array other = x.copy().with_queue(cl::CommandQueue(context, device_of(queue)));
    while (!test.expired()) cumsum(sort(other).sorted).event.wait();
  });
  const auto until_the_end = std::move(alive);  // Goes before the rival is joined, even after an exception.
  cl_long differences = 0;
  for (int repeat = 0; repeat < 1000; ++repeat) {
    const auto again = results();
    for (std::size_t which = 0; which < again.size(); ++which) {
      REQUIRE(again.at(which).size() == first.at(which).size());
      differences += count_where("as_int(x[i]) != as_int(y[i])", again.at(which), first.at(which));
    }
  }
  CHECK(differences == 0);
}

TEST_CASE_FIXTURE(DeviceFixture,
                  "2^32 + 1 elements are mapped, reduced, scanned, selected and filled" * doctest::test_suite("huge")) {
  constexpr std::size_t n = (std::size_t{1} << 32) + 1;
  if (target.device.max_allocation < n || target.device.global_memory < 4 * n) {
    MESSAGE("skipped: the device is too small");
    return;
  }
  const Array x = empty<cl_uchar>(queue, n);
  ElementwiseKernel(context, {.arguments = "uchar* x", .operation = "x[i] = i == 1 || i == n - 1"})(x);
  CHECK(sum(x, {.dtype = "long"}).value.item<cl_long>() == 2);
  CHECK(count_where("x[i] == 0", x) == n - 2);
  CHECK(count_where("x[i] != (i > 0) + (i == n - 1)", cumsum(x).value) == 0);

  CHECK_REFUSED("too large for the index_dtype int", copy_if(x, "1"));
  const Selected selected = copy_if(x, "i != 1", {.index_dtype = "long"});
  CHECK(selected.count.item<cl_long>() == n - 1);
  CHECK(count_where("x[i] != (i == n - 1)", selected.out.slice(0, n - 1)) == 0);

  fill(x, Rng(7));
  Rng near_the_end(7);
  near_the_end.set_position(8 * (n - 1000));
  std::vector<cl_uchar> last(1000);
  std::ranges::generate(last, [&] { return static_cast<cl_uchar>(near_the_end.bits(8)); });
  CHECK_SAME(x.slice(n - 1000, n), last);
}

TEST_CASE_FIXTURE(DeviceFixture, "2^32 + 1 elements are counted, divided, binned, searched, indexed and compressed" *
                                     doctest::test_suite("huge")) {
  constexpr cl_long last = cl_long{1} << 32;
  constexpr std::size_t n = last + 1;
  if (target.device.max_allocation < n || target.device.global_memory < 4 * n) {
    MESSAGE("skipped: the device is too small");
    return;
  }
  using Longs = std::vector<cl_long>;
  using Bytes = std::vector<cl_uchar>;
  const Array x = zeros<cl_uchar>(queue, n);
  put(x, to_device(queue, Longs{last, last - 1}), to_device(queue, Bytes{2, 1}), {.indices_unique = true});
  CHECK_SAME(take(x, to_device(queue, Longs{0, last - 1, last, last + 1})), Bytes{0, 1, 2, 0});
  CHECK_SAME(upper_bound(x, to_device(queue, Bytes{0, 1, 2}), {.index_dtype = "long"}).indices,
             Longs{last - 1, last, last + 1});
  CHECK_SAME(argmax(x).index, Longs{last});
  CHECK_SAME(bincount(x, 3, {.dtype = "long"}).value, Longs{last - 1, 1, 1});
  CHECK_SAME(sum(cast<cl_long>(x.first(to_device(queue, Longs{last}))) + 1).value, Longs{last + 1});
  const Segments parts = Segments::from_starts(to_device(queue, Longs{0, 5, last, last + 1}));
  CHECK_SAME(sum(x, {.dtype = "long", .segments = parts}).value, Longs{0, 1, 2});
  CHECK_SAME(compress({x}, x > 0, {.index_dtype = "long"}).kept()[0], Bytes{1, 2});
}

}  // namespace clsplice::test
