// What outlasts a context's last array, kernel object or Runtime, and what must not.
#include <thread>

#include "support.hpp"

namespace clsplice::test {
namespace {

/// Holds nothing of the library's.
struct BareContextFixture {
  cl::Device device = device_of(default_queue());
  cl::Context context{device};
  cl::CommandQueue first{context, device};
  cl::CommandQueue second{context, device};
  cl::Buffer buffer{context, CL_MEM_READ_WRITE, sizeof(int)};

  cl::Event store(const cl::CommandQueue& queue, int value, const WaitList& wait_for = {}) const {
    const ElementwiseKernel kernel(context, {.arguments = "int* x, int value", .operation = "x[i] = value"});
    return kernel({.wait_for = wait_for}, wrap<int>(queue, buffer), value);
  }

  int value_after(cl::UserEvent& gate) const {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));  // For work that fails to wait.
    gate.setStatus(CL_COMPLETE);
    first.finish();
    second.finish();
    return wrap<int>(second, buffer).item<int>();
  }
};

}  // namespace

TEST_SUITE_BEGIN("runtime");

TEST_CASE_FIXTURE(BareContextFixture, "a user's buffer stays in order when the context has no object between calls") {
  cl::UserEvent gate(context);
  store(first, 1, gate);
  store(second, 2);
  CHECK(value_after(gate) == 2);
}

TEST_CASE_FIXTURE(BareContextFixture, "so does a buffer that was handed out, with a command of the user's") {
  cl::UserEvent gate(context);
  {
    const Array x = to_device(first, Ints(64));
    buffer = x.buffer();
    const std::vector<cl::Event> user_events{gate};
    cl::Event filled;
    REQUIRE(first.enqueueFillBuffer(buffer, 1, 0, x.size_bytes(), &user_events, &filled) == CL_SUCCESS);
    x.record(filled, Access::write);
  }
  const Array copy = wrap<int>(second, buffer).copy();
  CHECK(copy.dependencies(Access::read).size() == 1);
  gate.setStatus(CL_COMPLETE);
  CHECK_SAME(copy, Ints(64, 1));
}

TEST_CASE_FIXTURE(BareContextFixture, "a user event may fail after the last object has gone") {
  cl::UserEvent gate(context);
  const cl::Event event = sum(zeros<int>(first, 100'000), {.wait_for = gate}).event;
  gate.setStatus(CL_OUT_OF_RESOURCES);
  CHECK((event.wait() != CL_SUCCESS || is_on_platform("Intel")));  // Its CPU runtime reports no failure.
}

TEST_CASE_FIXTURE(BareContextFixture, "no launch of a call runs once its user event has failed") {
  const Ints untouched(100'000, 7);
  const Array x = to_device(first, Ints(untouched.size(), 1));
  const Array out = to_device(first, untouched);
  const cl::Buffer memory = out.buffer();
  first.finish();
  cl::UserEvent gate(context);
  const cl::Event event = cumsum(x, {.wait_for = gate, .out = out}).event;
  gate.setStatus(CL_OUT_OF_RESOURCES);
  event.wait();
  Ints found(untouched.size());
  REQUIRE(second.enqueueReadBuffer(memory, CL_TRUE, 0, out.size_bytes(), found.data()) == CL_SUCCESS);
  CHECK(found == untouched);
}

TEST_CASE_FIXTURE(BareContextFixture, "settings end with the last object, and the hold on a context with its work") {
  const auto references = [&] { return context.getInfo<CL_CONTEXT_REFERENCE_COUNT>(); };
  const auto falls_to = [&](cl_uint count) {
    for (int tries = 0; tries < 3000 && references() > count; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return references() <= count;
  };
  const cl_uint before = references();
  {
    cl::UserEvent gate(context);
    {
      const Runtime runtime(context);
      runtime.set_pool_limit(1);
      const Array x = zeros<int>(cl::CommandQueue(context, device), 1);
      x.buffer();
      x.copy({.wait_for = gate});
    }
    CHECK(Runtime(context).pool_limit() != 1);
    gate.setStatus(CL_COMPLETE);
  }
  CHECK(falls_to(before));
}

TEST_SUITE_END();
}  // namespace clsplice::test
