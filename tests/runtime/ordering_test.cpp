#include <thread>

#include "joining_thread.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

struct OrderingFixture : FreshContextFixture {
  cl::CommandQueue unordered = out_of_order_queue();
  cl::UserEvent gate;
  ElementwiseKernel shift_in{context, {.arguments = "int* y, const int* x", .operation = "y[i] = 10 * y[i] + x[i]"}};

  /// Every gate must be opened: NVIDIA's driver hangs when it releases a context with a user event still unset.
  const cl::UserEvent& new_gate() { return gate = cl::UserEvent(context); }

  /// Gives work that fails to wait for the gate the time to run ahead, then opens it.
  void open_gate() {
    for (const cl::CommandQueue& each : {queue, unordered}) each.flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    gate.setStatus(CL_COMPLETE);
  }

  Array one(int value) const { return to_device(unordered, Ints{value}); }

  OrderingFixture() { shift_in(one(0), one(0)).wait(); }
};

}  // namespace

TEST_SUITE_BEGIN("runtime");

TEST_CASE_FIXTURE(OrderingFixture, "calls on one array run in the order made, on any queue") {
  for (const cl::CommandQueue& second : {unordered, queue}) {
    const Array x = one(1);
    const Array y = one(2);
    const Array z = one(3);
    const Array seven = one(7);
    shift_in({.wait_for = {cl::Event(), new_gate()}}, y, x);
    shift_in({.queue = second}, x, seven);  // Writes what the first has yet to read.
    shift_in({.queue = second}, z, y);      // Reads what it has yet to write.
    shift_in(y, seven);                     // Writes what it has yet to write.
    open_gate();
    CHECK(x.item<int>() == 17);
    CHECK(z.item<int>() == 51);
    CHECK(y.item<int>() == 217);
  }
}

TEST_CASE_FIXTURE(OrderingFixture, "reads do not wait for each other") {
  const Array x = one(1);
  const Array y = one(2).with_queue(queue);
  const Array held_back = one(0);
  const cl::Event waiting = shift_in({.wait_for = new_gate()}, held_back, x);
  shift_in(y, x);
  CHECK(y.item<int>() == 21);
  CHECK_FALSE(is_complete(waiting));
  open_gate();
  CHECK(held_back.item<int>() == 1);
}

TEST_CASE_FIXTURE(OrderingFixture, "a call of length 0 still waits") {
  const Array nothing = empty<int>(unordered, 0);
  const cl::Event event = shift_in({.wait_for = new_gate()}, nothing, nothing);
  CHECK_FALSE(is_complete(event));
  open_gate();
  CHECK(event.wait() == CL_SUCCESS);
}

TEST_CASE_FIXTURE(OrderingFixture,
                  "on an out-of-order queue, a selection or a sort waits, and its event covers all of it") {
  const RadixSort negated(context, {.arguments = "const int* x, const int* y",
                                    .key_expr = "-x[i]",
                                    .sort_arg_names = {"x", "y"},
                                    .key_dtype = "int"});
  const Ints values = random_values(70'000, 1, 0, 99);
  Ints ascending = values;
  std::ranges::sort(ascending);
  const Ints descending(ascending.rbegin(), ascending.rend());
  const auto check = [&](auto call, const Ints& expected) {
    const Array x = to_device(unordered, values);
    const auto [result, event] = call(x, WaitList(new_gate()));
    CHECK_FALSE(is_complete(event));
    open_gate();
    REQUIRE(event.wait() == CL_SUCCESS);
    CHECK(result.dependencies(Access::write).empty());
    CHECK(x.dependencies(Access::write).empty());
    CHECK_SAME(result, expected);
  };
  check(
      [&](const Array& x, const WaitList& gated) {
        const Selected all = copy_if(x, "ary[i] >= 0", {.wait_for = gated});
        return std::pair(all.out, all.event);
      },
      values);
  check(
      [&](const Array& x, const WaitList& gated) {
        const SortedArrays both = negated({.wait_for = gated}, x, x);
        return std::pair(both.sorted[1], both.event);
      },
      descending);
  check(
      [&](const Array& x, const WaitList& gated) {
        const Grouped grouped = KeyValueSorter(context)(x, x, 100, {.wait_for = gated});
        return std::pair(grouped.lists, grouped.event);
      },
      ascending);
  check([&](const Array& x, const WaitList& gated) { return BitonicSort(context)(x, {.wait_for = gated}); }, ascending);
}

TEST_CASE_FIXTURE(OrderingFixture,
                  "on an out-of-order queue, the list builder waits, and its event covers every result") {
  const ListOfListsBuilder builder(context, {.arguments = "const int* times",
                                             .lists = {{"own", "int"}},
                                             .generate = R"(
      void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) { for (int k = 0; k < times[i]; ++k) APPEND_own(i); })",
                                             .eliminate_empty_output_lists = {"own"}});
  const Array times = to_device(unordered, Ints{0, 0, 0});
  builder(3, times).event.wait();  // So that no compiling hides a count that starts early.

  // Only wait_for tells the library of this write.
  const Ints later{2, 0, 1};
  const std::vector<cl::Event> gated{new_gate()};
  cl::Event written;
  REQUIRE(unordered.enqueueWriteBuffer(times.buffer(), CL_FALSE, 0, times.size_bytes(), later.data(), &gated,
                                       &written) == CL_SUCCESS);
  const JoiningThread opener([&] { open_gate(); });
  const BuiltLists result = builder({.wait_for = written}, 3, times);
  REQUIRE(result.event.wait() == CL_SUCCESS);
  const BuiltList& own = result.lists.at("own");
  for (const Array& array : {own.starts, own.lists, result.nonempty_indices("own"), result.compressed_indices("own")}) {
    CHECK(array.dependencies(Access::write).empty());
  }
  CHECK_SAME(own.starts, Ints{0, 2, 3});
  CHECK_SAME(own.lists, Ints{0, 0, 2});
}

TEST_CASE_FIXTURE(OrderingFixture, "the user's own commands join in, also through a wrapped buffer") {
  const Array x = one(1);
  const Array y = one(2);
  const Array z = one(3);
  const cl::Event producer = shift_in({.wait_for = new_gate()}, y, x);
  CHECK(x.dependencies(Access::read).empty());
  CHECK(x.dependencies(Access::write).size() == 1);
  const Array alias = wrap<int>(queue, y.buffer(), 1);
  const std::vector<cl::Event> before = alias.dependencies(Access::read);
  REQUIRE(before.size() == 1);
  CHECK(before[0]() == producer());

  cl::Event copied;
  REQUIRE(queue.enqueueCopyBuffer(alias.buffer(), z.buffer(), 0, 0, sizeof(int), &before, &copied) == CL_SUCCESS);
  alias.record(copied, Access::read);
  z.record(copied, Access::write);
  shift_in(z, x);
  open_gate();
  CHECK(z.item<int>() == 211);
}

TEST_CASE_FIXTURE(OrderingFixture, "a buffer that is wrapped anew for each call stays in order") {
  const cl::Buffer buffer = one(2).buffer();
  const Array x = one(1);
  shift_in({.wait_for = new_gate()}, wrap<int>(unordered, buffer, 1), x);
  const Array copy = wrap<int>(queue, buffer, 1).copy();
  open_gate();
  CHECK(copy.item<int>() == 21);
}

TEST_CASE_FIXTURE(OrderingFixture, "a const array that a snippet may write counts as written") {
  const ElementwiseKernel sneak(context, {.arguments = "const int* y",
                                          .operation = "put(y, i)",
                                          .preamble = "void put(global int* p, long k) { p[k] = 7; }"});
  const Array y = one(1);
  sneak({.wait_for = new_gate()}, y);
  const Array copy = y.copy({.queue = queue});
  open_gate();
  CHECK(copy.item<int>() == 7);
}

TEST_CASE_FIXTURE(OrderingFixture, "an event that has failed is an error, never a wait") {
  const Array x = one(1);
  const Array y = one(2);
  gate = cl::UserEvent(context);
  gate.setStatus(CL_OUT_OF_RESOURCES);
  CHECK_FAILS(DeviceError, "an event in wait_for has failed", shift_in({.wait_for = gate}, y, x));
  x.record(gate, Access::read);
  shift_in(x, y);
  CHECK(x.item<int>() == 12);

  y.record(gate, Access::write);
  CHECK_FAILS(DeviceError, "was to write the array has failed", shift_in(x, y));
  CHECK_FAILS(DeviceError, "was to write the array has failed", y.item<int>());
  cl::UserEvent foreign(FreshContextFixture().context);
  foreign.setStatus(CL_COMPLETE);
  CHECK_REFUSED("another context", shift_in({.wait_for = foreign}, x, x));
}

TEST_CASE_FIXTURE(FreshContextFixture,
                  "an event that fails later fails the whole operation, and the context works on") {
  if (is_on_platform("Intel")) return;  // Its CPU runtime reports no failure behind a failed event, as OpenCL allows.
  const Array x = to_device(queue, Ints(100'000, 1));
  CHECK(sum(x).value.item<int>() == 100'000);
  cl::UserEvent gate(context);
  const auto [value, event] = sum(x, {.wait_for = gate});
  const Array derived = value.copy();
  gate.setStatus(CL_OUT_OF_RESOURCES);
  CHECK(event.wait() != CL_SUCCESS);
  const Array& result = value;
  CHECK_FAILS(DeviceError, "has failed", result.item<int>());
  CHECK_FAILS(DeviceError, "has failed", derived.item<int>());
  CHECK(sum(x, {.queue = cl::CommandQueue(context, device)}).value.item<int>() == 100'000);
}

TEST_CASE_FIXTURE(OrderingFixture,
                  "a write that fails with its queue is reported, and so is what is computed from it") {
  if (!is_on_platform("Portable Computing")) return;  // That the rest of the queue fails is PoCL's choice.
  const Array x = one(1).with_queue(queue);
  const Array y = one(2).with_queue(queue);
  const Array z = one(3).with_queue(queue);
  const std::vector<cl::Event> user_events{new_gate()};
  cl::Event marker;
  queue.enqueueMarkerWithWaitList(&user_events, &marker);
  const cl::Event doomed = shift_in(y, x);
  gate.setStatus(CL_OUT_OF_RESOURCES);
  REQUIRE(doomed.wait() != CL_SUCCESS);
  CHECK_FAILS(DeviceError, "has failed", shift_in(z, y));
  CHECK_FAILS(DeviceError, "has failed", z.item<int>());
  CHECK_FAILS(DeviceError, "has failed", y.item<int>());
  queue.finish();
}

TEST_CASE_FIXTURE(FreshContextFixture, "a long run of reads holds no growing list of events") {
  const Array x = to_device(out_of_order_queue(), Ints{1});
  std::vector<cl::UserEvent> reads;
  for (int round = 0; round < 100; ++round) {
    x.record(reads.emplace_back(context), Access::read);
    reads.back().setStatus(CL_COMPLETE);
  }
  CHECK(std::ranges::count_if(reads,
                              [](const cl::Event& read) { return read.getInfo<CL_EVENT_REFERENCE_COUNT>() > 1; }) <= 1);
}

TEST_CASE_FIXTURE(OrderingFixture, "eight threads share kernel objects and an array") {
  const ElementwiseKernel add(context, {.arguments = "int* y, int k", .operation = "y[i] += k"});
  const Array shared = zeros<int>(unordered, 1000);
  std::vector<Ints> results(8);
  {
    std::vector<JoiningThread> threads;
    threads.reserve(8);
    for (std::size_t thread = 0; thread < 8; ++thread) {
      threads.emplace_back([&, thread] {
        const Array own = zeros<int>(cl::CommandQueue(context, device), 500);
        for (int round = 0; round < 50; ++round) {
          add(own, thread);
          add({.queue = own.queue()}, shared, 1);
        }
        results[thread] = own.to_vector<int>();
      });
    }
  }
  for (std::size_t thread = 0; thread < 8; ++thread)
    CHECK_SAME(results[thread], Ints(500, 50 * static_cast<int>(thread)));
  CHECK_SAME(shared, Ints(1000, 400));
}

TEST_SUITE_END();
}  // namespace clsplice::test
