#include "algorithms/elementwise/elementwise.hpp"
#include "algorithms/reduction/reduction.hpp"
#include "algorithms/scan/scan.hpp"
#include "algorithms/select/select.hpp"
#include "algorithms/sort/sort.hpp"
#include "algorithms/top_k/top_k.hpp"
#include "runtime/launch/scratch_memory.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

using detail::arguments;
using detail::CommandList;

struct ListFixture : FreshContextFixture {
  std::shared_ptr<detail::ContextState> state = detail::ContextState::of(context());
  detail::QueuePtr inspected = detail::inspect_queue(queue());
  std::vector<std::size_t> asked;
  Call counted{.allocator = [this](std::size_t bytes) {
    asked.push_back(bytes);
    return cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
  }};
};

}  // namespace

TEST_CASE_FIXTURE(ListFixture, "scratch arrays share memory unless their uses overlap, and get it only when submitted" *
                                   doctest::test_suite("runtime")) {
  const Array x = to_device(queue, counting(100));
  const Array out = zeros<int>(queue, 100);
  CommandList commands(*state, inspected, counted);
  const Array first = commands.scratch("int", 100);
  const Array second = commands.scratch("int", 101).slice(1, 101);
  const Array third = commands.scratch("int", 300).slice(200, 300);
  commands.scratch("int", 5000);
  commands.copy(x, first);
  commands.copy(first, second);
  commands.zero(third);
  commands.copy(second, out);
  CHECK(commands.scratch_bytes() == 1604);
  CHECK_FAILS(std::logic_error, "belongs to another list", CommandList(x, counted).zero(first));
  CHECK(asked.empty());
  CHECK_SAME(out, Ints(100));
  commands.submit();
  CHECK(asked == std::vector<std::size_t>{1200, 404});
  CHECK_SAME(out, counting(100));
}

TEST_CASE_FIXTURE(ListFixture, "a list keeps its steps' programs and arguments, and can be submitted again" *
                                   doctest::test_suite("runtime")) {
  const Array x = zeros<cl_long>(queue, 3);
  CommandList commands(x, detail::no_settings());
  detail::Elementwise(*state, {.arguments = "long* x, const long* y, long4 by", .operation = "x[i] += by.w + y[i]"})
      .append(commands, {}, arguments(x, arange<cl_long>(queue, 3), cl_long4{{0, 0, 0, 7}}));
  zeros<cl_long>(queue, 3);  // Must not be given the memory of `y`.
  commands.submit();
  commands.submit();
  CHECK_SAME(x, std::vector<cl_long>{14, 16, 18});
}

TEST_CASE_FIXTURE(ListFixture,
                  "tile states are cleared when new, when their epochs run out, and after a call that was cut short" *
                      doctest::test_suite("runtime")) {
  using Use = std::pair<std::size_t, std::size_t>;  // The last epoch, and the words to clear.
  const auto use_twice = [&](std::optional<bool> clearing_is_sure = true) {
    CommandList commands(*state, inspected, detail::no_settings());
    commands.tile_states(20, {});
    const detail::KernelArgument epoch = commands.tile_states(10, {})[1];
    detail::ScratchMemory memory(commands);
    const std::size_t words_to_clear = memory.draw_epochs();
    if (clearing_is_sure) memory.confirm_epochs(*clearing_is_sure);
    return Use{memory.resolve(epoch).number(), words_to_clear};
  };
  constexpr Use cleared{2, 32};
  CHECK(use_twice() == cleared);
  zeros<cl_ulong>(queue, 20);  // Of the same size, but must not be given the states.
  CHECK(use_twice(false) == Use{4, 0});
  CHECK(use_twice(std::nullopt) == Use{6, 0});
  CHECK(use_twice(false) == cleared);
  CHECK(use_twice() == cleared);

  constexpr std::size_t last = detail::ScratchMemory::last_epoch;
  detail::Allocation states = state->pool.take(20 * sizeof(cl_ulong), *inspected, /*for_tile_states=*/true);
  states.epoch = last - 3;
  state->pool.give_back(std::move(states));
  CHECK(use_twice() == Use{last - 1, 0});
  CHECK(use_twice() == cleared);
  queue.finish();
}

TEST_CASE_FIXTURE(DeviceFixture, "algorithms are steps of one list, which waits for nothing and has one event" *
                                     doctest::test_suite("calls")) {
  const std::size_t n = 3 * scan_policy(target, "long", false).tile_size() + 1;
  const Ints values = random_values(n, 1, -999, 999);
  const Array x = offset_view(values);
  detail::ContextState& state = detail::view_of(x).storage->state();
  const detail::Elementwise widen(state, {.arguments = "const int* x, long* y", .operation = "y[i] = abs(x[i])"});
  const detail::Scan offsets(state, detail::offsets_spec("long"));
  const detail::Reduction total(state, {.dtype = "long", .reduce_expr = "a + b", .neutral = "0"});
  const detail::Selector odd(state, {.dtype = "long", .test = "ary[i] % 2"});
  const detail::Sort sort(state, {{.arguments = "const int* x", .key_expr = "x[i]", .sort_arg_names = {"x"}}});
  const detail::TopK best(state, {.key_dtype = "long"});

  cl::UserEvent gate(context);
  const Call call{.wait_for = gate};
  CommandList commands(x, call);
  const std::uint64_t launches = runtime.statistics().launches;
  const Array sums = commands.scratch("long", n);
  widen.append(commands, {}, arguments(sort.append(commands, {}, arguments(x)).front(), sums));
  offsets.append(commands, {}, arguments(sums));
  const Array sum = total.append(commands, {}, arguments(sums));
  const Partitioned odds = odd.append(commands, arguments(sums));
  const TopKeys top = best.append(commands, {.num_segments = 1, .segment_sizes = n, .k = 2}, arguments(sums));
  CHECK(runtime.statistics().launches == launches);
  const cl::Event event = commands.submit();
  CHECK_FALSE(is_complete(event));
  gate.setStatus(CL_COMPLETE);

  Ints sorted = values;
  std::ranges::sort(sorted);
  std::vector<cl_long> expected(n);
  std::transform_exclusive_scan(sorted.begin(), sorted.end(), expected.begin(), 0L, std::plus<>(),
                                [](int value) { return std::abs(value); });
  CHECK(sum.item<cl_long>() == std::reduce(expected.begin(), expected.end()));
  CHECK_SAME(top.keys, std::vector{expected[n - 1], expected[n - 2]});
  std::erase_if(expected, [](cl_long value) { return value % 2 == 0; });
  CHECK_SAME(odds.out_true.slice(0, odds.count.item<int>()), expected);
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
