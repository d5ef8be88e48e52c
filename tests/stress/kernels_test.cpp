// For Oclgrind, which oclgrind.sh runs these under: every kernel, and a planted fault of each kind that it looks for.
#include "stress/exercises.hpp"
#include "stress/saboteur.hpp"

namespace clsplice::test {

// Oclgrind corrupts its heap if a context outlives `main`, so these have their own.
TEST_CASE_FIXTURE(FreshContextFixture, "every kernel gives the right result" * doctest::test_suite("kernels")) {
  // Oclgrind would judge reused memory, or a reused address, by what was there before.
  runtime.set_pool_limit(0);
  keep_all_buffers();
  const std::string length = detail::environment("CLSPLICE_STRESS_LENGTH");
  for (const Exercise& exercise : all_exercises()) {
    SUBCASE(exercise.name.c_str()) { CHECK(exercise.is_right(queue, length.empty() ? 400 : std::stoul(length), 1)); }
  }
}

TEST_CASE_FIXTURE(FreshContextFixture, "planted" * doctest::test_suite("planted") * doctest::skip()) {
  const auto run = [&](const char* operation) {
    ElementwiseKernel(context, {.arguments = "int* x, const int* unset", .operation = operation})(
        to_device(queue, Ints(1024)), empty<int>(queue, 1))
        .wait();
  };
  SUBCASE("race") { run("x[0] = i"); }
  SUBCASE("overrun") { run("x[i + 1] = 1"); }
  SUBCASE("unset") { run("if (unset[0] > 0) x[i] = 1"); }
}

}  // namespace clsplice::test
