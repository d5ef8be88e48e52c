#include <future>

#include "runtime/memory/parallel_staging.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

struct StagingFixture : FreshContextFixture {
  static constexpr std::size_t least = detail::least_staged_bytes / sizeof(int);
  static constexpr std::size_t piece = detail::staged_piece_bytes / sizeof(int);

  StagingFixture() { detail::ContextState::of(context())->devices[0].quirks.add(detail::Quirk::stages_on_one_thread); }
};

template <class Values>
concept CanStartAssign = requires(const Array& array, Values&& values) {
  array.start_assign(std::forward<Values>(values));
};
static_assert(CanStartAssign<const Ints&> && CanStartAssign<std::span<const int>> && !CanStartAssign<Ints>);
static_assert(std::ranges::contiguous_range<HostArray<float>> && !WritableHostElements<const Ints&>);

}  // namespace

TEST_SUITE_BEGIN("runtime");

TEST_CASE_FIXTURE(DeviceFixture, "elements go there and back through a HostArray or any other range") {
  for (const std::size_t n : {0UL, 1UL, 100'003UL}) {
    const Ints values = random_values(n, 1, -999, 999);
    const Array x = offset_view(Ints(n));
    HostArray<int> staging(queue, n);
    std::ranges::copy(values, staging.data());
    x.start_assign(staging).wait();
    Ints back(n);
    CHECK(x.copy_to(back) == n);
    CHECK_SAME(back, values);

    const Ints others = counting(n);
    x.start_assign(others);
    x.start_copy_to(staging).wait();
    CHECK_SAME(Ints(staging.begin(), staging.end()), others);
    CHECK_SAME(to_device(queue, staging), others);
    x.start_copy_to(std::span(back)).wait();
    CHECK_SAME(back, others);
  }
  const HostArray<float> floats(queue, 2);
  CHECK(HostArray<int>().empty());
  CHECK_REFUSED("the array holds int, not float", ints({1, 2}).start_assign(floats));
  CHECK_REFUSED("the array has 3 elements, not 2", zeros<float>(queue, 3).start_copy_to(floats));
  CHECK_REFUSED("the array has 1 elements, not 2", zeros<float>(queue, 1).copy_to(floats));
  CHECK_REFUSED("do not fit in memory", HostArray<int>(queue, INT64_MAX));
}

TEST_CASE_FIXTURE(DeviceFixture, "an array is assigned from another, even one that overlaps it") {
  const Array x = offset_view(counting(6));
  x.slice(2, 6).assign(x.first(4));
  CHECK_SAME(x, Ints{0, 1, 0, 1, 2, 3});
  x.first(5).assign(x.slice(1, 6));
  x.assign(x);
  CHECK_SAME(x, Ints{1, 0, 1, 2, 3, 3});
  x.reshape({2, 3}).assign(ints(Ints(6, 7))).wait();
  CHECK_SAME(x, Ints(6, 7));
  x.first(0).assign(ints({})).wait();
  CHECK_REFUSED("room for 6 elements, but the source has 5", x.assign(x.first(5)));
  CHECK_REFUSED("the array holds int, but the source holds float", x.assign(zeros<float>(queue, 6)));
  CHECK_REFUSED("another context", x.assign(zeros<int>(FreshContextFixture().queue, 6)));
}

TEST_CASE_FIXTURE(FreshContextFixture, "started transfers keep their turn, and pass a queue that is held up") {
  const cl::CommandQueue copying(context, device);
  const ElementwiseKernel twice(context, {.arguments = "int* x", .operation = "x[i] *= 2"});
  const Array x = to_device(queue, Ints{1, 2});
  const Array y = to_device(copying, Ints{0, 0});
  cl::UserEvent gate(context);
  twice({.wait_for = gate}, x);

  const HostArray<int> up(queue, 2);
  const HostArray<int> down(queue, 2);
  std::ranges::fill(up, 5);
  y.start_assign(up).wait();
  const cl::Event read = x.start_copy_to(down, {.queue = copying});
  const cl::Event written = x.assign(y);
  CHECK_FALSE(is_complete(read));
  CHECK_FALSE(is_complete(written));
  gate.setStatus(CL_COMPLETE);
  read.wait();
  CHECK_SAME(Ints(down.begin(), down.end()), Ints{2, 4});
  CHECK_SAME(x, Ints{5, 5});
}

TEST_CASE_FIXTURE(StagingFixture, "a staged transfer is whole on both sides of each piece") {
  for (const std::size_t n : {least - 1, least, least + 1, least + 3 * piece - 1}) {
    CAPTURE(n);
    const Ints values = counting(n);
    const Array whole = zeros<int>(queue, n + 5);
    whole.slice(3, 3 + n).assign(values);
    Ints expected(n + 5);
    std::ranges::copy(values, expected.begin() + 3);
    Ints read(n + 5);
    queue.enqueueReadBuffer(whole.buffer(), CL_TRUE, 0, whole.size_bytes(), read.data());
    CHECK_SAME(read, expected);
    CHECK_SAME(whole.slice(3, 3 + n), values);
  }
}

TEST_CASE_FIXTURE(StagingFixture, "a staged transfer is one call: others see all of it or none") {
  const Array x = zeros<int>(out_of_order_queue(), least);
  const ReductionKernel differing(context, {.arguments = "const int* in",
                                            .dtype = "int",
                                            .map_expr = "in[i] != in[0]",
                                            .reduce_expr = "a + b",
                                            .neutral = "0"});
  const ElementwiseKernel add(context, {.arguments = "int* x", .operation = "x[i] += 1"});
  cl::UserEvent gate(context);
  add({.queue = queue, .wait_for = gate}, x);
  auto reading = std::async(std::launch::async, [&] { return x.to_vector<int>(); });
  CHECK(reading.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
  gate.setStatus(CL_COMPLETE);
  CHECK_SAME(reading.get(), Ints(least, 1));

  auto writing = std::async(std::launch::async, [&] {
    for (int value = 2; value < 12; ++value) x.assign(Ints(least, value));
  });
  do {
    CHECK(differing({.queue = queue}, x).value.item<int>() == 0);
  } while (writing.wait_for(std::chrono::seconds(0)) == std::future_status::timeout);
  writing.get();
  CHECK_SAME(x, Ints(least, 11));
}

}  // namespace clsplice::test
