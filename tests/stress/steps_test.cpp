// Every step at random lengths, with failing calls and from many threads; and so the transfers that are staged.
// Only `run` has these suites.
#include "stress/steps.hpp"

#include <atomic>
#include <set>

#include "joining_thread.hpp"
#include "runtime/context/context_state.hpp"
#include "runtime/memory/parallel_staging.hpp"
#include "stress/saboteur.hpp"

namespace clsplice::test {
namespace {

/// Makes each call and each command of `is_right` fail in turn, and runs `afterwards` each time. Returns the victims.
std::set<std::string> for_each_fault(const std::function<bool()>& is_right,
                                     const std::function<void(Sabotage)>& afterwards) {
  std::set<std::string> victims;
  for (const Sabotage sabotage : {Sabotage::one_call, Sabotage::out_of_memory, Sabotage::one_command}) {
    for (int turn = 1; turn == 1 || !Saboteur::victim().empty(); ++turn) {
      std::string outcome;
      try {
        const Saboteur saboteur(sabotage, turn);
        outcome = is_right() ? "right" : "wrong";
      } catch (const DeviceError&) {
        outcome = "DeviceError";
      }
      const std::string victim = *victims.insert(Saboteur::victim()).first;
      INFO(victim, ", at turn ", turn, " of sabotage ", static_cast<int>(sabotage));
      CHECK((outcome == "right" || (outcome == "DeviceError" && !victim.empty())));
      afterwards(sabotage);
    }
  }
  return victims;
}

/// An array whose write has failed stays that way, and so does a graph that writes it.
bool has_lost_its_results(const CapturedStep& captured) {
  return contains(message_of<DeviceError>([&] { captured.graph(); }), "was to write the array has failed");
}

/// As on NVIDIA's driver, long transfers go by several threads, and short reads through pinned memory.
struct StagingContext : FreshContextFixture {
  static constexpr std::size_t long_length = detail::least_staged_bytes / sizeof(int) + 5;

  StagingContext() {
    detail::Quirks& quirks = detail::ContextState::of(context())->devices[0].quirks;
    quirks.add(detail::Quirk::stages_on_one_thread);
    quirks.add(detail::Quirk::reads_pageable_memory_late);
  }
};

bool goes_there_and_back(const cl::CommandQueue& queue, const Ints& values) {
  const Array x = to_device(queue, values);
  return holds(x, values) && x.slice(3, 4).item<int>() == values[3];
}

template <class Work>
void on_eight_threads(Work work) {
  std::vector<JoiningThread> threads;
  for (unsigned thread = 0; thread < 8; ++thread) threads.emplace_back(work, thread);
}

}  // namespace

TEST_CASE_FIXTURE(DeviceFixture,
                  "each step matches the host, plain or counted, called or replayed" * doctest::test_suite("steps")) {
  std::mt19937 random(2027);
  const std::size_t most = 6 * scan_policy(target, "int", false).tile_size();
  for (const Step& step : all_steps()) {
    INFO(std::string(step.name));
    for (std::size_t round = 0; round < 16; ++round) {
      const std::size_t capacity = round < 4 ? round / 2 : 2 + random() % (most >> round % 3 * (random() % 5));
      const bool is_counted = round % 2 == 1;
      const StepArrays arrays(queue, capacity, is_counted, random() % 2 * (random() % 40));
      const CapturedStep captured(step, arrays.inputs());
      const auto all = static_cast<cl_long>(capacity);
      for (const cl_long count : {static_cast<cl_long>(random() % (capacity + 1)), cl_long{-1}, all + 1, all / 9}) {
        const auto seed = static_cast<unsigned>(random());
        INFO("capacity ", capacity, " at ", arrays.inputs().x.offset(), ", counted ", is_counted, ", count ", count,
             ", seed ", seed);
        const std::vector<Ints> expected = step.on_host(arrays.load(count, seed));
        captured.graph();
        CHECK(comparison_of_all(captured.results, expected) == "same");
        CHECK(comparison_of_all(step.on_device(arrays.inputs()), expected) == "same");
      }
    }
  }
}

TEST_CASE("whichever call or command of a capture or a run fails, no graph gives a wrong result then or later" *
          doctest::test_suite("step-faults")) {
  default_queue();
  for (const Step& step : all_steps()) {
    INFO(std::string(step.name));
    const long references = held_references();
    {
      const FreshContextFixture fresh;
      const std::size_t n = fresh.runtime.strategy() == Strategy::cpu ? 70'000 : 1100;
      const StepArrays arrays(fresh.queue, n, /*is_counted=*/true);
      const DeviceInputs& in = arrays.inputs();
      const auto count = static_cast<cl_long>(n - n / 16);
      const HostInputs host = arrays.load(count, 1);
      const std::vector<Ints> expected = step.on_host(host);
      std::optional<CapturedStep> kept(std::in_place, step, in);
      // Else a run that did nothing would find the right results there.
      const auto spoil_results = [&] {
        in.x.count().assign(std::array{cl_long{1}});
        in.grid.assign(Ints(host.grid.size()));
        kept->graph();
        in.x.count().assign(std::array{count});
        in.grid.assign(host.grid);
      };
      spoil_results();
      REQUIRE(comparison_of_all(kept->results, expected) != "same");

      const auto replay = [&](const CapturedStep& captured) {
        captured.graph();
        return comparison_of_all(captured.results, expected) == "same";
      };
      for_each_fault([&] { return replay(*kept); },
                     [&](Sabotage sabotage) {
                       if (sabotage == Sabotage::one_command && has_lost_its_results(*kept)) kept.emplace(step, in);
                       CHECK(replay(*kept));
                       spoil_results();
                     });
      for_each_fault([&] { return replay(CapturedStep(step, in)); }, [&](Sabotage) { fresh.runtime.trim(); });
      CHECK(replay(CapturedStep(step, in)));
      fresh.queue.finish();
    }
    CHECK(held_references() == references);
  }
}

TEST_CASE("whichever call or command of a staged transfer fails, the next is whole, and nothing leaks" *
          doctest::test_suite("step-faults")) {
  default_queue();
  const long references = held_references();
  const Ints struck = random_values(StagingContext::long_length, 1, 0, 1 << 30);
  const Ints later = counting(StagingContext::long_length);
  std::optional<StagingContext> fresh(std::in_place);  // A context makes its pinned memory only once.
  const std::set<std::string> victims = for_each_fault([&] { return goes_there_and_back(fresh->queue, struck); },
                                                       [&](Sabotage) {
                                                         CHECK(goes_there_and_back(fresh->queue, later));
                                                         fresh->queue.finish();
                                                         fresh.emplace();
                                                       });
  fresh.reset();
  CHECK(held_references() == references);
  for (const char* call : {"clCreateUserEvent", "clEnqueueMapBuffer", "clEnqueueMarkerWithWaitList"})
    CHECK(victims.contains(call));
}

TEST_CASE_FIXTURE(FreshContextFixture,
                  "eight threads share each step's counted views and graph" * doctest::test_suite("step-threads")) {
  const StepArrays arrays(queue, 3001, /*is_counted=*/true);
  const HostInputs host = arrays.load(2500, 1);
  for (const Step& step : all_steps()) {
    const std::vector<Ints> expected = step.on_host(host);
    const CapturedStep shared(step, arrays.inputs());
    std::atomic<int> wrong = 0;
    on_eight_threads([&](unsigned thread) {
      const cl::CommandQueue own = thread % 2 == 0 ? cl::CommandQueue(context, device) : out_of_order_queue();
      shared.graph({.queue = own});
      if (comparison_of_all(step.on_device(arrays.inputs()), expected) != "same") ++wrong;
      if (comparison_of_all(shared.results, expected) != "same") ++wrong;
      own.finish();
    });
    CHECK_MESSAGE(wrong == 0, std::string(step.name));
  }
}

TEST_CASE_FIXTURE(StagingContext, "eight threads share an expression, segments and the pinned memory of transfers" *
                                      doctest::test_suite("step-threads")) {
  const Array x = to_device(queue, counting(9));
  const Expr squares = x * x;
  const Segments thirds = Segments::from_sizes(to_device(queue, Ints(3, 3)));
  std::atomic<int> wrong = 0;
  on_eight_threads([&](unsigned thread) {
    const cl::CommandQueue own(context, device);
    for (unsigned round = 0; round < 3; ++round) {
      const Array sums = sum(squares + 1, {.queue = own, .segments = thirds}).value;
      if (!goes_there_and_back(own, random_values(long_length, 8 * round + thread, 0, 1 << 30))) ++wrong;
      if (!holds(sums, Ints{8, 53, 152})) ++wrong;
    }
  });
  CHECK(wrong == 0);
}

}  // namespace clsplice::test
