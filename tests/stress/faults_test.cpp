#include <set>

#include "stress/exercises.hpp"
#include "stress/saboteur.hpp"

namespace clsplice::test {
namespace {

constexpr std::size_t faults_length = 70'000;

/// Returns whether there were calls enough to strike one. The library may recover, but never with a wrong result.
bool strike(const Exercise& exercise, const cl::CommandQueue& queue, std::size_t n, Sabotage sabotage, int turn) {
  std::string outcome;
  try {
    const Saboteur saboteur(sabotage, turn);
    outcome = exercise.is_right(queue, n, 1) ? "right" : "wrong";
  } catch (const DeviceError&) {
    outcome = "DeviceError";
  }
  const std::string victim = Saboteur::victim();
  INFO(exercise.name, ": ", victim, ", at turn ", turn, " of sabotage ", static_cast<int>(sabotage));
  CHECK(outcome != "wrong");
  CHECK(exercise.is_right(queue, n, 2));
  return !victim.empty();
}

}  // namespace

TEST_SUITE_BEGIN("faults");

TEST_CASE("whichever call or command fails, that is a DeviceError, the context works on, and nothing leaks") {
  default_queue();
  std::set<std::string> victims;
  for (const Exercise& exercise : chosen_exercises({"reduce", "scan", "top-k", "graph"})) {
    if (exercise.name.starts_with("graph of ")) continue;  // The suite step-faults strikes those, in far fewer turns.
    const long references = held_references();
    std::optional<FreshContextFixture> owned(std::in_place);
    const FreshContextFixture& fresh = *owned;
    const std::size_t n = fresh.runtime.strategy() == Strategy::cpu ? faults_length : 1100;
    REQUIRE(exercise.is_right(fresh.queue, n, 0));
    for (const Sabotage sabotage : {Sabotage::one_call, Sabotage::out_of_memory, Sabotage::one_command}) {
      for (int turn = 1; fresh.runtime.trim(), strike(exercise, fresh.queue, n, sabotage, turn); ++turn)
        victims.insert(Saboteur::victim());
    }
    fresh.queue.finish();
    owned.reset();
    CHECK_MESSAGE(held_references() == references, exercise.name);
  }
  for (const char* call :
       {"clCreateBuffer", "clSetKernelArg", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer", "clWaitForEvents"}) {
    CHECK(victims.contains(call));
  }
}

TEST_CASE("the same holds while a program is built, stored or loaded") {
  const cl::Device device = device_of(default_queue());
  const long references = held_references();
  const Exercise& exercise = all_exercises()[2];
  const TemporaryFolder folder;
  const DiskCache cache(folder.path);
  std::set<std::string> victims;
  for (const bool is_cached : {false, true}) {
    for (int turn = 1;; ++turn) {
      if (!is_cached) cache.clear();
      const FreshContextFixture fresh;
      fresh.runtime.set_disk_cache(cache);
      strike(exercise, fresh.queue, 10, Sabotage::one_call, turn);
      fresh.queue.finish();
      victims.insert(Saboteur::victim());
      if (Saboteur::victim() == "clSetKernelArg") break;
    }
  }
  for (int turn = 1; turn == 1 || !Saboteur::victim().empty(); ++turn) {
    const cl::Context context(device);
    const Saboteur saboteur(Sabotage::one_call, turn);
    const std::string message = message_of<DeviceError>([&] { const Runtime runtime(context); });
    CHECK(contains(message, Saboteur::victim()));
  }
  CHECK(held_references() == references);
  for (const char* call : {"clCreateProgramWithSource", "clCreateProgramWithBinary", "clBuildProgram", "clCreateKernel",
                           "clGetProgramInfo"}) {
    CHECK(victims.contains(call));
  }
}

TEST_SUITE_END();
}  // namespace clsplice::test
