#include "runtime/launch/submission.hpp"
#include "support.hpp"

namespace clsplice::test {

TEST_CASE_FIXTURE(FreshContextFixture,
                  "a slate is cleared when new, when its stamps run out, and after a call that was cut short" *
                      doctest::test_suite("runtime")) {
  const std::shared_ptr<detail::ContextState> state = detail::ContextState::of(context());
  if (state->devices.front().has(detail::Quirk::cuts_long_loops)) return;  // Any clearing may fail there.
  const detail::QueuePtr inspected = detail::inspect_queue(queue());
  const auto use_slate = [&](bool finishes = true, const Call& call = {}) {
    detail::Submission submission(*state, inspected, call);
    const detail::Slate slate = submission.slate(20);
    if (finishes) submission.finish();
    return std::pair{slate.stamp, slate.unclean_words};
  };
  constexpr std::pair<cl_ulong, std::size_t> cleared{1, 32};
  CHECK(use_slate() == cleared);
  zeros<cl_ulong>(queue, 20);  // Of the same size, but must not be given the slate.
  CHECK(use_slate() == std::pair<cl_ulong, std::size_t>{2, 0});
  use_slate(/*finishes=*/false);
  cl::UserEvent gate(context);
  CHECK(use_slate(true, {.wait_for = gate}) == cleared);
  gate.setStatus(CL_COMPLETE);
  queue.finish();
  CHECK(use_slate() == cleared);  // The clearing behind the gate might never have run.

  detail::Allocation block = state->pool.take(20 * sizeof(cl_ulong), *inspected, /*for_slate=*/true);
  block.stamp = detail::Slate::last_stamp - 1;
  state->pool.give_back(std::move(block));
  CHECK(use_slate().first == detail::Slate::last_stamp);
  CHECK(use_slate() == cleared);
  queue.finish();
}

TEST_CASE_FIXTURE(DeviceFixture, "calls that follow one another see nothing of each other's scratch memory" *
                                     doctest::test_suite("shortcuts")) {
  const std::size_t n = 5 * scan_policy(target, "int", false).tile_size();
  std::uint64_t launches = 0;
  for (unsigned round = 0; round < 6; ++round) {
    const Ints values = random_values(n - std::size_t{700} * (round % 2), round, -9, 9);
    const Array x = ints(values);
    launches = runtime.statistics().launches;
    const Array sums = cumsum(x).value;
    const Array total = sum(x).value;
    launches = runtime.statistics().launches - launches;
    Ints expected(values.size());
    std::partial_sum(values.begin(), values.end(), expected.begin());
    CHECK_SAME(sums, expected);
    CHECK(total.item<int>() == expected.back());
  }
  if (target.strategy == Strategy::gpu_single_pass) CHECK(launches == 2);
}

}  // namespace clsplice::test
