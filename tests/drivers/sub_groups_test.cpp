// The work-group blocks with OpenCL's sub-group functions. Intel's runtime and PoCL 7 have those.
#include "algorithms/scan/scan_support.hpp"
#include "drivers/impostor.hpp"
#include "scoped_variable.hpp"
#include "stress/exercises.hpp"

namespace clsplice::test {
namespace {

bool has_sub_groups() { return detail::query_facts(device_of(default_queue())()).sub_groups.likely_size != 0; }

/// Between them they shuffle words, structs and flags, and rank digits.
void check_blocks(const FreshContextFixture& fresh) {
  fresh.runtime.set_strategy(Strategy::gpu_portable);
  for (const Exercise& exercise : chosen_exercises({"segmented scan", "sort", "reduce_by_key"})) {
    INFO(exercise.name);
    for (const std::size_t n : {150U, 5000U}) CHECK(exercise.is_right(fresh.queue, n, 1));
  }
}

}  // namespace

TEST_SUITE_BEGIN("sub-groups");

TEST_CASE("the blocks work in sub-groups of every size") {
  if (!has_sub_groups()) return;
  for (const int size : {4, 8, 16, 32, 64}) {
    CAPTURE(size);
    if (!is_long_run() && size != 4 && size != 64) continue;  // The other suites run with 16.
    const ScopedVariable wanted("CLSPLICE_SUB_GROUP", std::to_string(size));
    const FreshContextFixture fresh;
    check_blocks(fresh);
    if (!contains(fresh.device.getInfo<CL_DEVICE_EXTENSIONS>(), "cl_intel_required_subgroup_size")) continue;
    const Array sizes = empty<int>(fresh.queue, 1000);
    GenericScanKernel(fresh.context, int_sum("int* x", "1", "x[i] = get_max_sub_group_size()"))(sizes);
    CHECK_SAME(sizes, Ints(1000, size));
  }
}

TEST_CASE("and where a device has only their barrier, and picks their size itself") {
  if (!has_sub_groups()) return;
  const Impostor driver{trait::bare_sub_groups};
  const ScopedVariable guess("CLSPLICE_SUB_GROUP", "4");
  const FreshContextFixture fresh;
  std::string log;
  fresh.runtime.set_log([&](std::string_view line) { log += line; });
  check_blocks(fresh);
  fresh.runtime.set_log({});
  CHECK(contains(log, "work-items, not 4; trying"));
}

TEST_CASE("a size of sub-group is 0 or a power of two from 4 to 64") {
  CHECK(detail::parse_sub_group_size("0") == 0);
  CHECK(detail::parse_sub_group_size("64") == 64);
  CHECK_FALSE(detail::parse_sub_group_size("").has_value());
  for (const char* wrong : {"2", "12", "128", "off"})
    CHECK_REFUSED("expected 0, 4, 8, 16, 32 or 64", detail::parse_sub_group_size(wrong));
}

TEST_SUITE_END();
}  // namespace clsplice::test
