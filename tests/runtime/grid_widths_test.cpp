#include "support.hpp"

namespace clsplice::test {

// PoCL 3.1 would abort.
TEST_CASE_FIXTURE(FreshContextFixture, "launches of a kernel on ever wider grids may be under way together" *
                                           doctest::test_suite("runtime")) {
  runtime.set_strategy(Strategy::gpu_portable);
  // The first element outlasts all others, which leaves the other cores to the next launch.
  const ElementwiseSpec spec{.arguments = "volatile int* x, int turns",
                             .operation = "for (int k = 0; k < (i == 0 ? turns : 1); ++k) x[i] += 1"};
  const int turns = detail::query_facts(device()).has(detail::Quirk::cuts_long_loops) ? 1000 : 3'000'000;
  const FreshContextFixture other;
  other.runtime.set_strategy(Strategy::gpu_portable);
  const std::array kernels{ElementwiseKernel(context, spec), ElementwiseKernel(other.context, spec)};
  const cl::CommandQueue unordered = out_of_order_queue();

  std::size_t n = 0;
  const auto run_widening = [&](auto queue_for, cl::UserEvent gate = {}) {
    std::vector<Array> arrays;
    arrays.reserve(6);
    for (int call = 0; call < 6; ++call) arrays.push_back(to_device(queue_for(call), Ints(n += 2000)));
    for (const Array& x : arrays)
      kernels.at(context_of(x.queue())() == context() ? 0 : 1)({.wait_for = gate}, x, turns);
    if (gate() != nullptr) gate.setStatus(CL_COMPLETE);
    for (const Array& x : arrays) CHECK_SAME(x.slice(0, 2), Ints{turns, 1});
  };
  run_widening([&](int) -> const cl::CommandQueue& { return unordered; });
  run_widening([&](int) { return cl::CommandQueue(context, device); });
  run_widening([&](int call) { return call % 2 == 0 ? queue : other.queue; });
  run_widening([&](int) -> const cl::CommandQueue& { return unordered; }, cl::UserEvent(context));
}

}  // namespace clsplice::test
